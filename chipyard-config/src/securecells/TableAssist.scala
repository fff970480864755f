package securecells

import chisel3._
import chisel3.experimental.chiselName
import chisel3.util._
import freechips.rocketchip.config.Parameters

/** The four instructions that find things in the table for the firmware.
  *
  * The result comes in the memory stage. SCCCK's is the walker's last answer. If that is for
  * another page, or the table's geometry is not known, the instruction asks and is replayed.
  */
@chiselName
class TableAssist(implicit p: Parameters) extends CellModule {
  val io = IO(new Bundle {
    val usid = Input(UInt(divisionBits.W))
    val exRs2 = Input(UInt(xLen.W))

    val instruction = Input(UInt(32.W))
    val rs1 = Input(UInt(xLen.W))
    val rs2 = Input(UInt(xLen.W))
    val valid = Input(Bool())
    val prefetch = Input(Bool()) // The firmware is about to look rs1 up.
    val result = Valid(UInt(xLen.W))
    val busy = Output(Bool())

    val flush = Input(Bool())
    val geometry = Flipped(Valid(new Geometry))
    val find = Decoupled(UInt(vpnBits.W))
    val found = Flipped(Valid(new WalkAnswer))
  })
  val geometry = io.geometry.bits

  val exRow = Mux(io.exRs2(xLen - 1), 0.U, Mux(io.exRs2 === 0.U, io.usid, io.exRs2))
  val rowLines = RegNext((geometry.lines * exRow(rowBits - 1, 0))(rowBits - 1, 0))
  val geometryIsKnown = io.geometry.valid && RegNext(io.geometry.valid)

  val sEmpty :: sAsking :: sWaiting :: sKnown :: Nil = Enum(4)
  val state = RegInit(sEmpty)
  val askedPage = Reg(UInt(vpnBits.W))
  val answer = RegEnable(io.found.bits, io.found.valid)
  val page = io.rs1(vaddrBits - 1, pgIdxBits)
  val isAnswered = state === sKnown && askedPage === page

  val slotOrZero = Mux(answer.cellIsValid === io.rs2(0), answer.slot, 0.U)
  io.result.valid := Mux(io.instruction === Isa.SCCCK, isAnswered, geometryIsKnown)
  io.result.bits := VecInit(
    Mux(answer.found && isCanonical(io.rs1), slotOrZero, ~0.U(xLen.W)),
    geometry.descriptorAddress(io.rs1).pad(xLen),
    geometry.rightsAddress(rowLines, io.rs1).pad(xLen),
    geometry.offerAddress(rowLines, io.rs1).pad(xLen))(io.instruction(26, 25))

  io.busy := state === sAsking || state === sWaiting
  io.find.valid := state === sAsking
  io.find.bits := askedPage
  when (io.flush && state === sKnown) { state := sEmpty }
  when (!io.busy && (io.valid && !io.result.valid || io.prefetch && !isAnswered)) {
    askedPage := page
    state := sAsking
  }
  when (io.find.fire()) { state := sWaiting }
  when (io.found.valid) { state := Mux(io.found.bits.stale, sEmpty, sKnown) }
}
