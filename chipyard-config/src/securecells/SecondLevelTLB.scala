package securecells

import chisel3._
import chisel3.experimental.chiselName
import chisel3.util._
import freechips.rocketchip.config.Parameters

class SecondLevelEntry(implicit p: Parameters) extends CellBundle {
  val translation = new Translation
  val slot = UInt(slotBits.W)
}

/** The second-level TLB: fully associative, and answering a cycle after it is asked.
  *
  * An entry that is dropped, or is another division's, still says which slot the cell was in. The
  * walker searches there first, so a refill after a change of rights takes one probe. It reads the
  * descriptor anew, so a wrong hint costs only time.
  */
@chiselName
class SecondLevelTLB(implicit p: Parameters) extends CellModule {
  val io = IO(new Bundle {
    val page = Input(UInt(vpnBits.W))
    val division = Input(UInt(divisionBits.W))
    val lookup = Input(Bool())

    // These hold until the next lookup.
    val hit = Output(Bool())
    val hinted = Output(Bool())
    val entry = Output(new SecondLevelEntry)

    val refill = Flipped(Valid(new SecondLevelEntry)) // For the last lookup.
    val refillIsHint = Input(Bool())
    val dropCell = Input(Bool()) // The one that holds `page`, for every division.
    val dropAll = Input(Bool())
  })
  val size = cellParams.secondLevelEntries

  // Repeating the tags in a RAM is much smaller than a mux over the registers.
  val tags = Reg(Vec(size, new RangeTag))
  val contents = Mem(size, UInt(io.entry.getWidth.W))
  val present = RegInit(0.U(size.W))
  val current = Reg(UInt(size.W))
  val oldest = Counter(size)

  val covering = present & VecInit(tags.map(_.covers(io.page))).asUInt
  val hits = covering & current & VecInit(tags.map(_.division === io.division)).asUInt
  val dropped = covering & ~current

  val way = RegEnable(
    PriorityEncoder(Mux(hits.orR, hits, Mux(dropped.orR, dropped, covering))), io.lookup)
  val wayIsFree = RegEnable(dropped.orR, io.lookup)
  io.hit := RegEnable(hits.orR, io.lookup)
  io.hinted := RegEnable(covering.orR, io.lookup)
  io.entry := contents(way).asTypeOf(io.entry)

  when (io.refill.valid) {
    val victim = Mux(wayIsFree, way, oldest.value)
    tags(victim) := io.refill.bits.translation.tag
    contents(victim) := io.refill.bits.asUInt
    present := present | UIntToOH(victim)
    current := current.bitSet(victim, !io.refillIsHint)
    when (!wayIsFree) { oldest.inc() }
  }
  when (io.dropCell) { current := current & ~covering }
  when (io.dropAll) { present := 0.U }
}
