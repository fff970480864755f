package securecells

import chisel3._
import chisel3.experimental.chiselName
import chisel3.util._
import freechips.rocketchip.config.Parameters
import freechips.rocketchip.rocket._

/** The terms that SecureCells adds to Rocket's pipeline control. Without it, all are zero. */
class PipelineTerms extends Bundle {
  val idStall = Bool()
  val exCannotBypass = Bool()
  val memException = Bool()
  val memCause = UInt(5.W)
  val memReplay = Bool()
  val memKill = Bool()
}

/** Joins the switch, the assists and the permission unit to Rocket's pipeline.
  *
  * Everything is decided in the memory stage, where the operands are known and nothing is written
  * yet. A write to a CSR flushes the pipeline, so the privilege and the mode are current there.
  */
@chiselName
class Pipeline(core: Rocket#RocketImpl, imem: FrontendIO, ptw: DatapathPTWIO, terms: PipelineTerms)(
    implicit val p: Parameters) extends HasCellParameters {
  import Isa._
  require(xLen == 64 && vaddrBits == 48 && usingVM, "SecureCells needs RV64 with WithSecureCells")
  require(!usingRoCC && !usingSCIE, "SecureCells takes the custom-0 and custom-1 opcodes")
  require(!tileParams.dcache.get.clockGate && !coreParams.asInstanceOf[RocketCoreParams].clockGate,
    "SecureCells does not support clock gating")

  private val csrs = core.csr.io.cells.get
  private val status = core.csr.io.status
  private val buffer = core.ibuf.io.cells.get
  private val walker = ptw.cells.get
  private val assist = Module(new TableAssist)

  val cellMode = core.csr.io.ptbr.mode === satpMode.U
  def runsIn(privilege: Int) = cellMode && status.prv === privilege.U

  // Decode. `mret` gains a destination, so that it can deliver an emulated instruction's result.
  buffer.mretResult := csrs.mretResult
  when (core.id_inst(0) === Instructions.MRET) {
    core.id_ctrl.wxd := true.B
    when (!core.ctrl_killd) { core.ex_reg_inst := core.id_inst(0) | csrs.mretResult << 7 }
  }
  private val waiting = walker.permissions.map(new PermissionStall(core, _, runsIn(PRV.U)))
  terms.idStall := assist.io.busy && core.id_inst(0) === SCCCK || waiting.fold(false.B)(_.stall)
  csrs.holdInterrupts := waiting.fold(false.B)(_.holdInterrupts)

  // Execute.
  terms.exCannotBypass := isAny(core.ex_reg_inst, tableAssists)
  val rs2 = RegEnable(core.ex_rs(1), core.ex_reg_valid)

  // Memory. The ALU has passed rs1 through.
  private val instruction = core.mem_reg_inst
  private val rs1 = core.mem_reg_wdata
  val isLive = core.mem_reg_valid && !core.mem_reg_xcpt && !core.take_pc_wb
  val isSwitch = isLive && isAny(instruction, switches)
  val isAssist = isLive && isAny(instruction, tableAssists)
  val verdict = walker.permissions.fold(0.U.asTypeOf(Valid(new Verdict)))(_.verdict)
  val isChange = isLive && isAny(instruction, permissionChanges)
  val isDecided = isChange && verdict.valid && !verdict.bits.needsFirmware
  val isEmulated = isChange && !isDecided
  val isSecondPass = buffer.targetDivision.valid

  val isJump = isSwitch && !core.mem_npc_misaligned
  val target = Mux(core.mem_ctrl.jalr, rs1 >> 1 << 1, core.mem_br_target.pad(xLen).asUInt)
  val sretToSupervisorRow = isLive && instruction === Instructions.SRET && cellMode &&
    status.spp === PRV.U.U && csrs.urid === 0.U
  private val exceptions = Seq( // The condition, the cause and tval, in order of priority.
    (isEmulated || isSwitch && !runsIn(PRV.U) || isAssist && !runsIn(PRV.M),
      Causes.illegal_instruction.U, instruction),
    (isDecided && verdict.bits.fault.valid, verdict.bits.fault.bits.cause,
      verdict.bits.fault.bits.tval),
    (isJump && (rs2 === 0.U || rs2 >= walker.geometry.bits.divisions), Cause.invalidDivision.U, rs2),
    (isJump && isSecondPass && !buffer.entryFound, Cause.illegalTarget.U, target),
    (sretToSupervisorRow, Cause.invalidDivision.U, 0.U))
  terms.memException := exceptions.map(_._1).reduce(_ || _)
  terms.memCause := PriorityMux(exceptions.map(e => e._1 -> e._2))
  when (isAssist) { core.wb_reg_wdata := assist.io.result.bits }
  when (isDecided && instruction === EXCL) { core.wb_reg_wdata := verdict.bits.isExclusive }
  when (terms.memException) { core.wb_reg_wdata := PriorityMux(exceptions.map(e => e._1 -> e._3)) }

  buffer.start.valid := isSwitch && !isSecondPass && !core.mem_xcpt && !core.replay_mem
  buffer.start.bits.pc := core.mem_reg_pc
  buffer.start.bits.instruction := instruction
  buffer.start.bits.division := rs2
  when (buffer.start.valid) {
    core.take_pc_mem := true.B
    imem.req.bits.speculative := false.B // Everything older has retired.
  }
  // A prediction would fetch the target with the caller's rights, and fill the TLB with denials.
  when (isSwitch) { imem.btb_update.valid := false.B }

  csrs.trapOperands.valid := isEmulated
  csrs.trapOperands.bits.rs1 := rs1
  csrs.trapOperands.bits.rs2 := rs2
  csrs.trapOperands.bits.immediate :=
    Mux(isAny(instruction, offers), offerImmediate(instruction), 0.S)
  csrs.trapOperands.bits.rd := Mux(instruction === EXCL, instruction(11, 7), 0.U)
  csrs.divisions := Mux(walker.geometry.valid, walker.geometry.bits.divisions, 0.U)

  assist.io.usid := csrs.usid
  assist.io.exRs2 := core.ex_rs(1)
  assist.io.instruction := instruction
  assist.io.rs1 := rs1
  assist.io.rs2 := rs2
  assist.io.valid := isAssist && runsIn(PRV.M)
  assist.io.prefetch := isEmulated && runsIn(PRV.U)
  assist.io.flush := ptw.sfence.valid || csrs.satpWritten
  assist.io.geometry := walker.geometry
  assist.io.found := walker.found
  walker.find <> assist.io.find
  terms.memReplay := assist.io.valid && !assist.io.result.valid
  terms.memKill := terms.memReplay || buffer.start.valid

  // Write-back. Rocket narrows tval to an address, but an operand must be reported whole.
  csrs.switchTo.valid := RegNext(isSwitch) && core.wb_valid
  csrs.switchTo.bits := buffer.targetDivision.bits
  buffer.finish := csrs.switchTo.valid || core.take_pc_wb
  when (core.tval_valid || RegNext(terms.memException)) { core.csr.io.tval := core.wb_reg_wdata }

  walker.dataDivision := csrs.usid
  walker.fetchDivision := Mux(buffer.targetDivision.valid, buffer.targetDivision.bits, csrs.usid)
  walker.satpWritten := csrs.satpWritten
}
