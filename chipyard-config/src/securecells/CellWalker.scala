package securecells

import chisel3._
import chisel3.experimental.chiselName
import chisel3.util._
import freechips.rocketchip.config.Parameters
import freechips.rocketchip.rocket.{HellaCacheIO, SFenceReq}

class WalkRequest(implicit p: Parameters) extends CellBundle {
  val page = UInt(vpnBits.W)
  val division = UInt(divisionBits.W)
  val slotOnly = Bool() // Find the cell, and not the division's rights.
}

class WalkAnswer(implicit p: Parameters) extends CellBundle {
  val stale = Bool() // A flush overtook the walk, so ask again.
  val translation = new Translation
  val found = Bool() // This and the rest are for `slotOnly`.
  val cellIsValid = Bool()
  val slot = UInt(slotBits.W)
}

/** Answers a miss from the second-level TLB, or by a binary search of the descriptors.
  *
  * It reads the table's geometry before the first search after a full flush. So the geometry is
  * known whenever an instruction runs under SecureCells, since fetching it took a walk.
  *
  * The supervisor writes the table, so this copy is the only geometry that anything may trust. It is
  * validated once, and the firmware and the permission unit take every bound from it.
  */
@chiselName
class CellWalker(implicit p: Parameters) extends CellModule {
  val io = IO(new Bundle {
    val request = Flipped(Decoupled(new WalkRequest))
    val answer = Valid(new WalkAnswer)
    val geometry = Valid(new Geometry)
    val searched = Output(Bool()) // Counts as a miss of the second-level TLB.

    val tablePage = Input(UInt(ppnBits.W))
    val sfence = Flipped(Valid(new SFenceReq))
    val satpWritten = Input(Bool())
    val cache = new HellaCacheIO
  })

  val (sIdle :: sLookup :: sMetadata :: sMultiply :: sValidate :: sLastByte :: sStart :: sProbe ::
    sBisect :: sRights :: sAnswer :: Nil) = Enum(11)
  val state = RegInit(sIdle)
  val request = RegEnable(io.request.bits, io.request.fire())
  val answer = Reg(new WalkAnswer)
  val geometry = Reg(new Geometry)
  val geometryIsKnown = RegInit(false.B)
  val lastByteAddress = Reg(UInt(paddrBits.W))
  // The slots from `low` up to, but not including, `high` may still hold the page.
  val low, high = Reg(UInt(slotBits.W))

  val flushAll = io.sfence.valid && !io.sfence.bits.rs1 || io.satpWritten
  val stale = answer.stale || io.sfence.valid || io.satpWritten
  answer.stale := stale && state =/= sIdle

  val tlb = Module(new SecondLevelTLB)
  tlb.io.page := Mux(io.sfence.valid, io.sfence.bits.addr >> pgIdxBits, request.page)
  tlb.io.division := request.division
  tlb.io.lookup := state === sLookup
  tlb.io.dropCell := io.sfence.valid
  tlb.io.dropAll := flushAll
  tlb.io.refill.valid :=
    state === sAnswer && answer.found && !stale && !(request.slotOnly && tlb.io.hinted)
  tlb.io.refill.bits.translation := answer.translation
  tlb.io.refill.bits.slot := answer.slot
  tlb.io.refillIsHint := request.slotOnly

  val reader = Module(new TableReader)
  val metadata = reader.io.data.asTypeOf(new Metadata)
  val descriptor = reader.io.data.asTypeOf(new Descriptor)
  val row = Mux(state === sMultiply, metadata.rows, request.division)(rowBits - 1, 0)
  val rowLines = RegNext(geometry.lines * row)
  io.cache <> reader.io.cache
  val readsSlot = state === sMetadata || state === sProbe
  reader.io.read.valid := readsSlot || state === sLastByte || state === sRights
  reader.io.read.bits.wholeSlot := readsSlot
  reader.io.read.bits.address := Mux(readsSlot, geometry.descriptorAddress(answer.slot),
    Mux(state === sLastByte, lastByteAddress, geometry.rightsAddress(rowLines, answer.slot)))

  def finishGeometry(isSound: Bool): Unit = {
    when (!isSound) {
      geometry.slots := 0.U
      geometry.divisions := 0.U
    }
    geometryIsKnown := !stale
    state := sStart
  }

  switch (state) {
    is (sIdle) {
      when (io.request.valid) { state := sLookup }
    }
    is (sLookup) {
      // Until a cell is found, the answer is a denial of this one page.
      answer.translation := 0.U.asTypeOf(new Translation)
      answer.translation.tag.division := request.division
      answer.translation.tag.first := request.page
      answer.translation.tag.last := request.page
      answer.found := false.B
      answer.slot := 0.U
      when (!geometryIsKnown) { geometry.base := io.tablePage << pgIdxBits }
      state := Mux(geometryIsKnown, sStart, sMetadata)
    }
    is (sMetadata) {
      when (reader.io.done) {
        geometry.lines := Mux(reader.io.failed, 0.U, metadata.lines)
        state := sMultiply
      }
    }
    is (sMultiply) {
      geometry.rightsBase := geometry.base + (geometry.lines << 10)
      state := sValidate
    }
    is (sValidate) {
      val offersBase = geometry.base +& (geometry.lines << 10) +& (rowLines << 6)
      val end = offersBase +& (rowLines << 8)
      val isWellFormed =
        geometry.lines =/= 0.U && metadata.lines >> lineBits === 0.U &&
        metadata.rows >> rowBits === 0.U && end <= (BigInt(1) << paddrBits).U &&
        metadata.slots <= (geometry.lines << 6) && metadata.divisions <= metadata.rows
      geometry.offersBase := offersBase
      geometry.slots := metadata.slots
      geometry.divisions := metadata.divisions
      lastByteAddress := end - 1.U
      when (isWellFormed) { state := sLastByte }.otherwise { finishGeometry(isSound = false.B) }
    }
    is (sLastByte) {
      // PMP does not bind the firmware, so the table must end in the supervisor's memory too.
      when (reader.io.done) { finishGeometry(isSound = !reader.io.failed) }
    }
    is (sStart) {
      val hint = tlb.io.entry.slot
      low := 1.U
      high := geometry.slots
      answer.slot := hint
      state := Mux(tlb.io.hinted && hint < geometry.slots, sProbe, sBisect)
      when (!request.slotOnly && request.division >= geometry.divisions) { state := sAnswer }
      when (!request.slotOnly && tlb.io.hit) {
        answer.translation := tlb.io.entry.translation
        state := sAnswer
      }
    }
    is (sBisect) {
      answer.slot := (low +& high) >> 1
      state := Mux(low < high, sProbe, sAnswer)
    }
    is (sProbe) {
      when (reader.io.failed) {
        state := sAnswer
      }.elsewhen (reader.io.done) {
        state := sBisect
        when (request.page < descriptor.first) {
          high := answer.slot
        }.elsewhen (request.page > descriptor.last) {
          low := answer.slot + 1.U
        }.otherwise {
          val lastPhysical = descriptor.physical +& (descriptor.last - descriptor.first)
          val isUsable = descriptor.valid && lastPhysical >> ppnBits === 0.U
          answer.found := true.B
          answer.cellIsValid := descriptor.valid
          answer.translation.tag.first := descriptor.first
          answer.translation.tag.last := descriptor.last
          answer.translation.offset := descriptor.physical - descriptor.first
          state := Mux(isUsable && !request.slotOnly, sRights, sAnswer)
        }
      }
    }
    is (sRights) {
      when (reader.io.done) {
        when (!reader.io.failed) {
          answer.translation.rights := reader.io.data(7, 0).asTypeOf(new RightsByte).allowed
        }
        state := sAnswer
      }
    }
    is (sAnswer) { state := sIdle }
  }
  when (flushAll) { geometryIsKnown := false.B }

  io.request.ready := state === sIdle
  io.answer.valid := state === sAnswer
  io.answer.bits := answer
  io.answer.bits.stale := stale
  io.geometry.valid := geometryIsKnown
  io.geometry.bits := geometry
  io.searched := state === sStart && !request.slotOnly && !tlb.io.hit
}
