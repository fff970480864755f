package securecells

import chisel3._
import chisel3.experimental.chiselName
import chisel3.util._
import freechips.rocketchip.config.Parameters

/** One of the seven instructions, with the values of its registers. */
class PermissionChange(implicit p: Parameters) extends CellBundle {
  val instruction = UInt(32.W)
  val rs1 = UInt(xLen.W)
  val rs2 = UInt(xLen.W)
}

class Fault(implicit p: Parameters) extends CellBundle {
  val cause = UInt(5.W)
  val tval = UInt(xLen.W)
}

/** Something for each place in the table that an instruction can change. */
class Places[B <: Data, W <: Data](byte: B, word: W) extends Bundle {
  val supervisors = byte.cloneType // The supervisor's permission byte.
  val flags = byte.cloneType // The descriptor's last byte.
  val offer = word.cloneType // The source's for RECV, and otherwise the caller's.
  val callers = byte.cloneType // The caller's permission byte.

  override def cloneType = new Places(byte, word).asInstanceOf[this.type]
}

class PlaceSet extends Places(Bool(), Bool()) {
  override def cloneType = (new PlaceSet).asInstanceOf[this.type]
}

class PlaceValues extends Places(UInt(8.W), UInt(32.W)) {
  override def cloneType = (new PlaceValues).asInstanceOf[this.type]
}

/** What the user divisions have of one cell, taken together. */
class Column extends Bundle {
  val claimed = UInt(4.W) // Every right that another holds, or that anyone offers.
  val otherHolds = Bool() // These two are of the lowest other division with either.
  val otherOffers = Bool()
}

/** The meaning of the seven instructions, as docs/securecells-isa.md gives it. It has no state. */
@chiselName
class PermissionRules(
    change: PermissionChange, usid: UInt, divisions: UInt, cell: WalkAnswer, old: PlaceValues,
    column: Column)(implicit val p: Parameters) extends HasCellParameters {
  import Isa._
  private val Seq(prot, grant, tfer, recv, excl, inval, reval) =
    Seq(PROT, GRANT, TFER, RECV, EXCL, INVAL, REVAL).map(_ === change.instruction)
  private val namesDivision = grant || tfer || recv
  private val operand =
    Mux(namesDivision, offerImmediate(change.instruction).pad(xLen).asUInt, change.rs2)
  private val rights = operand(3, 0) & allRights
  private def within(bits: UInt) = (rights & ~bits(3, 0)) === 0.U

  // A check is when it fails, its cause and its tval. They stand in order of priority.
  private val malformed = Seq(
    (operand =/= rights, Cause.illegalPermission, operand(7, 0)),
    (rights === 0.U && !prot, Cause.illegalPermission, 0x100.U))
  private def only(applies: Bool, checks: Seq[(Bool, Int, UInt)]) =
    checks.map { case (fails, cause, tval) => (applies && fails, cause, tval) }
  private val checksOfOperands = only(reval, malformed) ++ Seq(
    (!cell.found || !isCanonical(change.rs1), Cause.illegalAddress, change.rs1),
    (cell.cellIsValid === reval, Cause.invalidCellState, reval),
    (namesDivision && (change.rs2 === 0.U || change.rs2 >= divisions),
      Cause.invalidDivision, change.rs2)
  ) ++ only(!inval, malformed)
  private val checksOfTable = Seq(
    ((prot || grant || tfer || excl) && !within(old.callers),
      Cause.illegalPermission, 0x200.U | rights)
  ) ++ only(recv, Seq(
    (old.offer >> 4 =/= usid, Cause.invalidDivision, (1L << 32).U | usid),
    (!within(old.offer), Cause.illegalPermission, 0x300.U | rights))
  ) ++ only(inval, Seq(
    (((old.callers | old.offer) & allRights) === 0.U, Cause.illegalPermission, 0x200.U),
    (old.flags(6), Cause.invalidCellState, 4.U),
    (column.otherHolds, Cause.invalidCellState, 2.U),
    (column.otherOffers, Cause.invalidCellState, 3.U)))
  private val checks = checksOfOperands ++ checksOfTable

  /** Until this holds, the operands may point outside the table. */
  val operandsAreSound = !checksOfOperands.map(_._1).reduce(_ || _)
  val fault = Wire(Valid(new Fault))
  fault.valid := checks.map(_._1).reduce(_ || _)
  fault.bits.cause := PriorityMux(checks.map(check => check._1 -> check._2.U))
  fault.bits.tval := PriorityMux(checks.map(check => check._1 -> check._3))

  val offerOwner = Mux(recv, change.rs2, usid)
  val scans = inval || excl
  val isExclusive = (column.claimed & rights) === 0.U

  val writes = Wire(new PlaceSet)
  writes.callers := !grant && !excl
  writes.offer := namesDivision || inval
  writes.flags := inval || reval
  writes.supervisors := inval || reval

  val reads = WireInit(writes)
  reads.callers := true.B
  reads.offer := recv || inval

  private val rightsDropped = old.callers & ~allRights.pad(8)
  private val leftOnOffer = old.offer ^ rights
  val updated = Wire(new PlaceValues)
  updated.callers := Mux1H(Seq(
    prot -> (rightsDropped | rights),
    tfer -> rightsDropped,
    recv -> (old.callers | rights | 1.U),
    inval -> noRights,
    reval -> (noRights | rights)))
  updated.offer := Mux(grant || tfer, Cat(change.rs2(divisionBits - 1, 0), rights),
    Mux(recv && (leftOnOffer & allRights) =/= 0.U, leftOnOffer, noOffer))
  updated.flags := Cat(reval, old.flags(6, 0))
  updated.supervisors := Cat(old.supervisors(7, 1), reval)
}
