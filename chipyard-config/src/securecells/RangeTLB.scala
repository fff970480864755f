package securecells

import chisel3._
import chisel3.experimental.chiselName
import chisel3.util._
import freechips.rocketchip.config.Parameters
import freechips.rocketchip.util.{PopCountAtLeast, PseudoLRU}

/** A first-level TLB: fully associative, and answering in the cycle that it is asked. */
@chiselName
class RangeTLB(size: Int)(implicit p: Parameters) extends CellModule {
  val io = IO(new Bundle {
    val page = Input(UInt(vpnBits.W))
    val division = Input(UInt(divisionBits.W))
    val used = Input(Bool())

    val hit = Output(Bool())
    val physicalPage = Output(UInt(ppnBits.W))
    val rights = Output(new Rights)

    val refill = Flipped(Valid(new Translation))
    val dropCell = Input(Bool()) // The one that holds `page`, for every division.
    val dropAll = Input(Bool())
  })

  val entries = Reg(Vec(size, new Translation))
  val valid = RegInit(0.U(size.W))
  val recency = new PseudoLRU(size)

  val covering = valid & VecInit(entries.map(_.tag.covers(io.page))).asUInt
  val hits = covering & VecInit(entries.map(_.tag.division === io.division)).asUInt
  // Only overlapping cells cause this. The one-hot mux would blend their translations.
  val ambiguous = PopCountAtLeast(hits, 2)

  io.hit := hits.orR && !ambiguous
  io.physicalPage := io.page(ppnBits - 1, 0) + Mux1H(hits, entries.map(_.offset))
  io.rights := Mux1H(hits, entries.map(_.rights.asUInt)).asTypeOf(new Rights)

  when (io.used && hits.orR) { recency.access(OHToUInt(hits)) }

  when (io.refill.valid) {
    val victim = Mux(valid.andR, recency.replace, PriorityEncoder(~valid))
    entries(victim) := io.refill.bits
    valid := valid | UIntToOH(victim)
  }
  when (io.dropCell) { valid := valid & ~covering }
  when (io.dropAll || ambiguous) { valid := 0.U }
}
