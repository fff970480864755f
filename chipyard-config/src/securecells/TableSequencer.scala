package securecells

import chisel3._
import chisel3.experimental.chiselName
import chisel3.util._
import freechips.rocketchip.config.Parameters
import freechips.rocketchip.rocket.{HellaCacheIO, M_WOK, M_XRD, M_XWR}

/** Accesses to the table, a bit for each. They are made from the last field to the first. */
class Accesses extends Bundle {
  val write = new PlaceSet
  val probe = new PlaceSet // Asks whether the write would be allowed.
  val scanOffer = Bool() // These two repeat for each user division.
  val scanRights = Bool()
  val read = new PlaceSet
}

/** A point in a sequence of accesses. */
class Cursor(implicit p: Parameters) extends CellBundle {
  val left = new Accesses
  val division = UInt(rowBits.W) // The one that a scan has come to.
  val rowLines = UInt(rowBits.W)

  def isAtEnd: Bool = left.asUInt === 0.U
  def access: Accesses = PriorityEncoderOH(left.asUInt).asTypeOf(left)

  def next(geometry: Geometry): Cursor = {
    val after = WireInit(this)
    after.left := (left.asUInt & ~access.asUInt).asTypeOf(left)
    when (access.scanOffer && division +& 1.U < geometry.divisions) {
      after.left.scanRights := true.B
      after.left.scanOffer := true.B
      after.division := division + 1.U
      after.rowLines := rowLines + geometry.lines
    }
    after
  }
}

/** Makes the permission unit's accesses through the data cache, one a cycle.
  *
  * When the cache turns one back, the sequence goes on from that one. When PMP forbids one, or its
  * memory is not cacheable, the sequence ends as `refused`.
  */
@chiselName
class TableSequencer(implicit p: Parameters) extends CellModule {
  val io = IO(new Bundle {
    val start = Flipped(Valid(new Accesses))
    val done = Output(Bool()) // This and the next three hold until the next start.
    val refused = Output(Bool())
    val old = Output(new PlaceValues)
    val column = Output(new Column)

    val geometry = Input(new Geometry)
    val usid = Input(UInt(divisionBits.W))
    val slot = Input(UInt(slotBits.W))
    val callersRowLines = Input(UInt(rowBits.W))
    val offersRowLines = Input(UInt(rowBits.W))
    val updated = Input(new PlaceValues)
    val cache = new HellaCacheIO
  })
  val geometry = io.geometry
  def places(access: Accesses) =
    (access.read.asUInt | access.probe.asUInt | access.write.asUInt).asTypeOf(new PlaceSet)

  val sent, answered = RegInit(0.U.asTypeOf(new Cursor))
  val s1Valid = RegNext(io.cache.req.fire(), false.B)
  val s2Valid = RegNext(s1Valid && !io.cache.s1_kill, false.B)
  val retry = s2Valid && io.cache.s2_nack
  val refusal = s2Valid && !retry && (io.cache.s2_xcpt.asUInt.orR || io.cache.s2_uncached)

  // The request.
  val asked = sent.access
  val place = places(asked)
  val rightsRow = Mux1H(Seq(place.callers -> io.callersRowLines, asked.scanRights -> sent.rowLines))
  val offerRow = Mux(asked.scanOffer, sent.rowLines, io.offersRowLines)
  val isOffer = place.offer || asked.scanOffer
  io.cache.req.valid := !sent.isAtEnd && !retry && !refusal
  io.cache.req.bits := 0.U.asTypeOf(io.cache.req.bits)
  io.cache.req.bits.phys := true.B
  io.cache.req.bits.cmd :=
    Mux(asked.write.asUInt.orR, M_XWR, Mux(asked.probe.asUInt.orR, M_WOK, M_XRD))
  io.cache.req.bits.size := Mux(isOffer, 2.U, 0.U)
  io.cache.req.bits.addr := Mux(isOffer, geometry.offerAddress(offerRow, io.slot),
    Mux(place.flags, geometry.descriptorAddress(io.slot) | 15.U,
      geometry.rightsAddress(rightsRow, io.slot)))
  when (io.cache.req.fire()) { sent := sent.next(geometry) }

  // A cycle later, its data.
  val written = RegNext(asked.write)
  val byte = Mux1H(Seq(
    written.callers -> io.updated.callers,
    written.flags -> io.updated.flags,
    written.supervisors -> io.updated.supervisors))
  io.cache.s1_data.data := Mux(written.offer, Fill(2, io.updated.offer), Fill(8, byte))
  io.cache.s1_data.mask := 0.U
  io.cache.s1_kill := retry || refusal
  io.cache.s2_kill := s2Valid && io.cache.s2_uncached
  io.cache.keep_clock_enabled := !answered.isAtEnd

  // And after another, its answer.
  val old = Reg(new PlaceValues)
  val column = Reg(new Column)
  val refused = Reg(Bool())
  when (retry) {
    sent := answered
  }.elsewhen (refusal) {
    refused := true.B
    Seq(sent, answered).foreach(_.left := 0.U.asTypeOf(new Accesses))
  }.elsewhen (s2Valid) {
    val access = answered.access
    val data = io.cache.resp.bits.data(31, 0)
    val rights = data(3, 0) & Isa.allRights
    val isOther = answered.division =/= io.usid
    val isFirstOther = isOther && !column.otherHolds && !column.otherOffers
    for ((name, isRead) <- access.read.elements) {
      when (isRead.asUInt.asBool) { old.elements(name) := data }
    }
    when (access.scanOffer || access.scanRights && isOther) {
      column.claimed := column.claimed | rights
    }
    when (access.scanRights && isFirstOther) { column.otherHolds := rights =/= 0.U }
    when (access.scanOffer && isFirstOther) { column.otherOffers := data =/= Isa.noOffer }
    answered := answered.next(geometry)
  }

  when (io.start.valid) {
    for (cursor <- Seq(sent, answered)) {
      cursor.left := io.start.bits
      cursor.division := 1.U
      cursor.rowLines := geometry.lines
    }
    column := 0.U.asTypeOf(column)
    refused := false.B
  }

  io.done := answered.isAtEnd
  io.refused := refused
  io.old := old
  io.column := column
}
