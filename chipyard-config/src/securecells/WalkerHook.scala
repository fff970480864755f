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
  val permissions = if (cellParams.permissionUnit) Some(new PermissionIO) else None
}

/** Puts the cell walker beside Rocket's page-table walker. In mode 15 it takes the TLBs' misses. */
object WalkerHook {
  @chiselName
  def apply(
      tlbs: Seq[TLBPTWIO], pageWalks: Seq[DecoupledIO[Valid[PTWReq]]], datapath: DatapathPTWIO,
      pageCache: HellaCacheIO, caches: Seq[HellaCacheIO])(implicit p: Parameters): Unit = {
    val core = datapath.cells.get
    val cellWalker = Module(new CellWalker)
    cellWalker.io.tablePage := datapath.ptbr.ppn
    cellWalker.io.sfence := datapath.sfence
    cellWalker.io.satpWritten := core.satpWritten
    caches.head <> cellWalker.io.cache
    core.geometry := cellWalker.io.geometry
    when (cellWalker.io.searched) { datapath.perf.l2miss := true.B }

    val unit = core.permissions.map(_ => Module(new PermissionUnit))
    val finders = (core.find, core.found) +: unit.toSeq.map(u => (u.io.find, u.io.found))
    val cellArbiter = Module(new RRArbiter(new WalkRequest, tlbs.size + finders.size))
    cellWalker.io.request <> cellArbiter.io.out
    val asker = RegEnable(cellArbiter.io.chosen, cellArbiter.io.out.fire())
    def answers(port: Int) = cellWalker.io.answer.valid && asker === port.U

    val cellMode = datapath.ptbr.mode === Isa.satpMode.U || !Has.pageTables.B
    if (!Has.pageTables) { // With nothing to drive, the page-table walker is optimised away.
      tlbs.foreach(tlb => tlb.resp := 0.U.asTypeOf(tlb.resp))
      pageCache.req.valid := false.B
      pageCache.req.bits := 0.U.asTypeOf(pageCache.req.bits)
      pageCache.s1_kill := false.B
      datapath.clock_enabled := true.B
    }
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

    for (((find, found), port) <- finders.zip(Stream.from(tlbs.size))) {
      val request = cellArbiter.io.in(port)
      request.valid := find.valid
      request.bits.page := find.bits
      request.bits.division := 0.U
      request.bits.slotOnly := true.B
      find.ready := request.ready
      found.valid := answers(port)
      found.bits := cellWalker.io.answer.bits
    }

    for (permissionUnit <- unit) {
      core.permissions.get <> permissionUnit.io.core
      permissionUnit.io.usid := core.dataDivision
      permissionUnit.io.geometry := cellWalker.io.geometry.bits
      caches.last <> permissionUnit.io.cache
      when (permissionUnit.io.holdWalks) {
        cellWalker.io.request.valid := false.B
        cellArbiter.io.out.ready := false.B
      }
    }
  }
}
