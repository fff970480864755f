package securecells

import chisel3._
import chisel3.experimental.chiselName
import chisel3.util._
import freechips.rocketchip.config.Parameters
import freechips.rocketchip.rocket._

/** Keeps a permission instruction in the decode stage until the permission unit has its verdict.
  *
  * The unit starts once nothing older can trap, and the instruction then goes down the pipeline
  * alone. If it changes rights, it goes as an `sfence.vma` of its address.
  */
@chiselName
class PermissionStall(core: Rocket#RocketImpl, unit: PermissionIO, isAllowed: Bool)(
    implicit val p: Parameters) extends HasCellParameters {
  private val decoded = core.ibuf.io.inst(0)
  val isWaiting = decoded.valid && !decoded.bits.replay && !core.id_xcpt && isAllowed &&
    Isa.isAny(core.id_inst(0), Isa.permissionChanges)
  val isOldest = !core.ex_pc_valid && !core.mem_pc_valid && !core.take_pc_wb
  val operands = core.id_raddr.zip(core.id_rs).map { case (at, value) => Mux(at === 0.U, 0.U, value) }

  unit.change.valid := isWaiting && isOldest && !core.id_wb_hazard && !core.id_sboard_hazard
  unit.change.bits.instruction := core.id_inst(0)
  unit.change.bits.rs1 := operands(0)
  unit.change.bits.rs2 := operands(1)

  val hasLeft = RegInit(false.B)
  val mayLeave = unit.verdict.valid && !hasLeft
  when (mayLeave && !core.ctrl_killd) {
    hasLeft := true.B
    when (unit.verdict.bits.needsFence) {
      core.ex_ctrl.mem := true.B
      core.ex_ctrl.mem_cmd := M_SFENCE
      core.ex_reg_mem_size := 1.U // With an address, and no ASID.
      core.ex_reg_flush_pipe := true.B
    }
  }
  unit.retired := hasLeft && core.wb_valid
  unit.abandoned := hasLeft && core.take_pc_wb && !core.wb_valid
  when (unit.retired || unit.abandoned) { hasLeft := false.B }

  val stall: Bool = (isWaiting || !unit.change.ready) && !mayLeave
  /** Or else frequent interrupts could keep a long scan from ever ending. */
  val holdInterrupts: Bool = unit.isChecking
}
