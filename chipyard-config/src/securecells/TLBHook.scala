package securecells

import chisel3._
import chisel3.experimental.chiselName
import chisel3.util._
import freechips.rocketchip.config.Parameters
import freechips.rocketchip.rocket.{SFenceReq, TLBPTWIO}
import freechips.rocketchip.tile.CoreBundle

/** What a TLB and the walker say to each other, beside Rocket's own request and response. */
class TLBCellsIO(implicit p: Parameters) extends CellBundle {
  val missedDivision = Output(UInt(divisionBits.W))
  val dataDivision = Input(UInt(divisionBits.W))
  val fetchDivision = Input(UInt(divisionBits.W))
  val satpWritten = Input(Bool())
  val answered = Input(Bool()) // The response is the cell walker's, and holds no page.
  val refill = Input(Valid(new Translation))
}

/** The cells' part in one lookup. Where they have none, it lets everything through. */
class CellLookup(implicit p: Parameters) extends CoreBundle {
  val active = Bool()
  val miss = Bool()
  val physicalPage = UInt(ppnBits.W)
  val denies = new Rights
  val answered = Bool()
}

/** Puts a range TLB inside Rocket's TLB, which lends it its miss handling.
  *
  * To that TLB, a translated address looks like a physical one. So PMP and the memory map are
  * checked on every access, and a cell may span regions that differ in them.
  */
object TLBHook {
  @chiselName
  def apply(
      instruction: Boolean, ptw: TLBPTWIO, page: UInt, translates: Bool, used: Bool,
      sfence: Valid[SFenceReq], dropRefill: Bool)(implicit p: Parameters): CellLookup = {
    val lookup = WireInit(0.U.asTypeOf(new CellLookup))
    for (params <- p(SecureCellsKey); walker <- ptw.cells) {
      val size = if (instruction) params.instructionEntries else params.dataEntries
      val ranges = Module(new RangeTLB(size))
      ranges.io.page := page
      ranges.io.division := (if (instruction) walker.fetchDivision else walker.dataDivision)
      ranges.io.used := used && lookup.active
      ranges.io.refill.valid := walker.refill.valid && !dropRefill
      ranges.io.refill.bits := walker.refill.bits
      // Rocket sends an sfence's address through the lookup port, so it needs no comparators.
      ranges.io.dropCell := sfence.valid
      ranges.io.dropAll := sfence.valid && !sfence.bits.rs1 || walker.satpWritten
      walker.missedDivision := RegEnable(ranges.io.division, used && lookup.miss)

      lookup.active := translates && (ptw.ptbr.mode === Isa.satpMode.U || !params.pageTables.B)
      lookup.miss := lookup.active && !ranges.io.hit
      lookup.physicalPage := ranges.io.physicalPage
      when (lookup.active) { lookup.denies := (~ranges.io.rights.asUInt).asTypeOf(new Rights) }
      when (ptw.status.mxr && ranges.io.rights.x) { lookup.denies.r := false.B }
      lookup.answered := walker.answered
    }
    lookup
  }
}
