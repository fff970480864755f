package securecells

import chisel3._
import chisel3.experimental.chiselName
import chisel3.util._
import freechips.rocketchip.config.Parameters
import freechips.rocketchip.rocket.{IBuf, InstructionBuffer, Instructions}

class Switch(implicit p: Parameters) extends CellBundle {
  val pc = UInt(vaddrBitsExtended.W)
  val instruction = UInt(32.W)
  val division = UInt(divisionBits.W)
}

/** As the buffer sees it. */
class SwitchIO(implicit p: Parameters) extends CellBundle {
  val start = Flipped(Valid(new Switch))
  val finish = Input(Bool()) // The switch has retired, or something else has flushed it.
  val targetDivision = Valid(UInt(divisionBits.W))
  val entryFound = Output(Bool())
  val mretResult = Input(UInt(5.W))
}

/** Rocket's instruction buffer, and the check of a switch's target.
  *
  * A switch goes down the pipeline twice:
  *
  *  1. The first pass ends in the memory stage and changes nothing. It gives `start`, and sends the
  *     frontend to the target, now fetching with the target division's rights.
  *  2. When the target's word arrives, it waits here, and the switch is decoded again ahead of it.
  *     This pass either raises ILL_TGT or retires, as a jump that was predicted correctly.
  *
  * So nothing is ever undone, an interrupt in between finds the switch not yet begun, and the word
  * that was checked is the word that runs.
  */
@chiselName
class SwitchBuffer(implicit p: Parameters) extends InstructionBuffer()(p) {
  val buffer = Module(new IBuf()(p.alterPartial { case SecureCellsKey => None }))
  buffer.io.imem <> io.imem
  buffer.io.kill := io.kill
  io.inst <> buffer.io.inst
  io.pc := buffer.io.pc
  io.btb_resp := buffer.io.btb_resp

  val control = io.cells.get
  val fetched = buffer.io.inst(0)
  val decoded = io.inst(0)

  val sIdle :: sFetching :: sAccepted :: sRefused :: Nil = Enum(4)
  val state = RegInit(sIdle)
  val held = RegEnable(control.start.bits, control.start.valid)

  when (state === sFetching) {
    // The buffer must still move, to join the halves of a word that is not aligned.
    fetched.ready := !fetched.valid
    io.pc := held.pc
    decoded.bits := 0.U.asTypeOf(decoded.bits)
    decoded.bits.replay := fetched.bits.replay
    decoded.bits.raw := held.instruction
    decoded.bits.inst.bits := held.instruction
    decoded.bits.inst.rd := held.instruction(11, 7)
    decoded.bits.inst.rs1 := held.instruction(19, 15)
    decoded.bits.inst.rs2 := held.instruction(24, 20)
    when (decoded.fire()) {
      val faulted = fetched.bits.xcpt0.asUInt.orR || fetched.bits.xcpt1.asUInt.orR
      state := Mux(!faulted && fetched.bits.raw === Isa.ENTRY, sAccepted, sRefused)
    }
  }
  when (state === sRefused) {
    fetched.ready := false.B
    decoded.valid := false.B
  }
  when (control.finish) { state := sIdle }
  when (control.start.valid) { state := sFetching }

  control.targetDivision.valid := state =/= sIdle
  control.targetDivision.bits := held.division
  control.entryFound := state === sAccepted

  // Two instructions use a register that is not in its usual field. Naming it here gives them
  // Rocket's interlocks and bypasses.
  when (decoded.bits.inst.bits === Isa.JALS) {
    decoded.bits.inst.rs2 := decoded.bits.inst.bits(11, 7)
  }
  when (decoded.bits.inst.bits === Instructions.MRET) { decoded.bits.inst.rd := control.mretResult }
}
