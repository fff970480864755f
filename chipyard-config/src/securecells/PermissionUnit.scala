package securecells

import chisel3._
import chisel3.experimental.chiselName
import chisel3.util._
import freechips.rocketchip.config.Parameters
import freechips.rocketchip.rocket.HellaCacheIO

class Verdict(implicit p: Parameters) extends CellBundle {
  val needsFirmware = Bool() // The unit may not make the accesses. The rest then means nothing.
  val fault = Valid(new Fault)
  val isExclusive = Bool()
  val needsFence = Bool()
}

/** What the pipeline and the permission unit say to each other, as the unit sees it. */
class PermissionIO(implicit p: Parameters) extends CellBundle {
  val change = Flipped(Decoupled(new PermissionChange))
  val isChecking = Output(Bool())
  val verdict = Valid(new Verdict) // It holds until the instruction has ended, one way or the other.
  val retired = Input(Bool())
  val abandoned = Input(Bool())
}

/** Runs the seven permission instructions, in place of the firmware.
  *
  * It finds the cell, reads all that the checks need, and gives a verdict. Only when the instruction
  * has retired does it write, so one that traps or is replayed has changed nothing.
  */
@chiselName
class PermissionUnit(implicit p: Parameters) extends CellModule {
  val io = IO(new Bundle {
    val core = new PermissionIO
    val usid = Input(UInt(divisionBits.W))

    val geometry = Input(new Geometry)
    val find = Decoupled(UInt(vpnBits.W))
    val found = Flipped(Valid(new WalkAnswer))
    val holdWalks = Output(Bool()) // One that began now could cache what is about to change.
    val cache = new HellaCacheIO
  })

  val sIdle :: sAsking :: sFinding :: sReading :: sWriting :: Nil = Enum(5)
  val state = RegInit(sIdle)
  val change = RegEnable(io.core.change.bits, io.core.change.fire())
  val cell = RegEnable(io.found.bits, io.found.valid)
  val usid = RegEnable(io.usid, io.core.change.fire()) // A trap may follow before the writes end.

  val table = Module(new TableSequencer)
  val rules = new PermissionRules(change, usid, io.geometry.divisions,
    Mux(io.found.valid, io.found.bits, cell), table.io.old, table.io.column)

  // One multiplier serves both rows, since the caller's byte is read a cycle before any offer.
  val row = Mux(state === sAsking || state === sFinding, usid, rules.offerOwner)
  val rowLines = RegNext(io.geometry.lines * row(rowBits - 1, 0))
  table.io.callersRowLines := RegEnable(rowLines, io.found.valid)
  table.io.offersRowLines := rowLines
  table.io.geometry := io.geometry
  table.io.usid := usid
  table.io.slot := cell.slot
  table.io.updated := rules.updated
  table.io.start.valid := false.B
  table.io.start.bits := 0.U.asTypeOf(new Accesses)
  io.cache <> table.io.cache

  switch (state) {
    is (sIdle) {
      when (io.core.change.valid) { state := sAsking }
    }
    is (sAsking) {
      when (io.find.ready) { state := sFinding }
    }
    is (sFinding) {
      table.io.start.valid := io.found.valid
      when (rules.operandsAreSound) {
        table.io.start.bits.read := rules.reads
        table.io.start.bits.scanRights := rules.scans
        table.io.start.bits.scanOffer := rules.scans
        table.io.start.bits.probe := rules.writes
      }
      when (io.found.valid) { state := sReading }
    }
    is (sReading) {
      table.io.start.valid := io.core.retired
      table.io.start.bits.write := rules.writes
      when (io.core.abandoned) { state := sIdle }
      when (io.core.retired) { state := Mux(rules.writes.asUInt.orR, sWriting, sIdle) }
    }
    is (sWriting) {
      when (table.io.done) { state := sIdle }
    }
  }
  // Nothing older is in the pipeline, and so no fence.
  assert(!(io.found.valid && io.found.bits.stale))

  io.find.valid := state === sAsking
  io.find.bits := change.rs1 >> pgIdxBits
  io.holdWalks := io.core.verdict.valid || state === sWriting

  io.core.change.ready := state === sIdle
  io.core.isChecking := state =/= sIdle && state =/= sWriting
  io.core.verdict.valid := state === sReading && table.io.done
  io.core.verdict.bits.needsFirmware := table.io.refused
  io.core.verdict.bits.fault := rules.fault
  io.core.verdict.bits.isExclusive := rules.isExclusive
  // No TLB holds an offer.
  io.core.verdict.bits.needsFence := rules.writes.callers && !rules.fault.valid && !table.io.refused
}
