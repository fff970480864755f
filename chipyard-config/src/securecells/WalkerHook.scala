package securecells

import chisel3._
import chisel3.experimental.chiselName
import chisel3.util._
import freechips.rocketchip.config.Parameters
import freechips.rocketchip.rocket.{DatapathPTWIO, HellaCacheIO, PTWReq, TLBPTWIO}

/** What the pipeline and the walker say to each other, as the walker sees it. */
class DatapathCellsIO(implicit p: Parameters) extends CellBundle {
  val dataDivision = Input(UInt(divisionBits.W))
  val fetchDivision = Input(UInt(divisionBits.W))
  val satpWritten = Input(Bool())
  val geometry = Valid(new Geometry)
  val find = Flipped(Decoupled(UInt(vpnBits.W)))
  val found = Valid(new WalkAnswer)
}

/** Puts the cell walker beside Rocket's page-table walker. In mode 15 it takes the TLBs' misses. */
object WalkerHook {
  @chiselName
  def apply(
      tlbs: Seq[TLBPTWIO], pageWalks: Seq[DecoupledIO[Valid[PTWReq]]], datapath: DatapathPTWIO,
      cache: HellaCacheIO)(implicit p: Parameters): Unit = {
    val core = datapath.cells.get
    val cellWalker = Module(new CellWalker)
    cellWalker.io.tablePage := datapath.ptbr.ppn
    cellWalker.io.sfence := datapath.sfence
    cellWalker.io.satpWritten := core.satpWritten
    cache <> cellWalker.io.cache
    core.geometry := cellWalker.io.geometry
    when (cellWalker.io.searched) { datapath.perf.l2miss := true.B }

    val cellArbiter = Module(new RRArbiter(new WalkRequest, tlbs.size + 1))
    cellWalker.io.request <> cellArbiter.io.out
    val asker = RegEnable(cellArbiter.io.chosen, cellArbiter.io.out.fire())
    def answers(port: Int) = cellWalker.io.answer.valid && asker === port.U

    val cellMode = datapath.ptbr.mode === Isa.satpMode.U
    for ((tlb, port) <- tlbs.zipWithIndex; cells <- tlb.cells) {
      val request = cellArbiter.io.in(port)
      request.valid := cellMode && tlb.req.valid && tlb.req.bits.valid
      request.bits.page := tlb.req.bits.bits.addr
      request.bits.division := cells.missedDivision
      request.bits.slotOnly := false.B
      when (cellMode) {
        pageWalks(port).valid := false.B
        tlb.req.ready := request.ready
      }
      when (answers(port)) { tlb.resp.valid := true.B }
      cells.answered := answers(port)
      cells.refill.valid := answers(port) && !cellWalker.io.answer.bits.stale
      cells.refill.bits := cellWalker.io.answer.bits.translation
      cells.dataDivision := core.dataDivision
      cells.fetchDivision := core.fetchDivision
      cells.satpWritten := core.satpWritten
    }

    val find = cellArbiter.io.in(tlbs.size)
    find.valid := core.find.valid
    find.bits.page := core.find.bits
    find.bits.division := 0.U
    find.bits.slotOnly := true.B
    core.find.ready := find.ready
    core.found.valid := answers(tlbs.size)
    core.found.bits := cellWalker.io.answer.bits
  }
}
