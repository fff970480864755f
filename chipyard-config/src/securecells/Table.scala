package securecells

import chisel3._
import freechips.rocketchip.config.Parameters
import freechips.rocketchip.tile.{CoreBundle, CoreModule}

abstract class CellBundle(implicit p: Parameters) extends CoreBundle()(p) with HasCellParameters
abstract class CellModule(implicit p: Parameters) extends CoreModule()(p) with HasCellParameters

// What memory holds. Fields run from the most significant bit down.

/** Slot 0 of the table. The manual calls these N, M, T and R. */
class Metadata extends Bundle {
  val slots = UInt(32.W)
  val divisions = UInt(32.W)
  val lines = UInt(32.W)
  val rows = UInt(32.W)
}

class Descriptor extends Bundle {
  val valid = Bool()
  val pinned = Bool()
  val reserved = UInt(10.W)
  val physical = UInt(44.W)
  val last = UInt(36.W)
  val first = UInt(36.W)
}

class Rights extends Bundle {
  val x = Bool()
  val w = Bool()
  val r = Bool()
}

class RightsByte extends Bundle {
  val ignored = UInt(4.W)
  val rights = new Rights
  val valid = Bool()

  /** Write without read is reserved, and allows nothing. */
  def allowed: Rights = Mux(valid && (rights.r || !rights.w), rights, 0.U.asTypeOf(new Rights))
}

// What the core keeps of it.

/** The table's shape. A malformed table has no slots and no divisions, so every access faults. */
class Geometry(implicit p: Parameters) extends CellBundle {
  val slots = UInt(slotBits.W)
  val divisions = UInt(rowBits.W)
  val lines = UInt(lineBits.W)
  val base = UInt(paddrBits.W)
  val rightsBase = UInt(paddrBits.W)
  val offersBase = UInt(paddrBits.W)

  // `rowLines` is `lines` times the division, which callers compute a cycle ahead.
  def descriptorAddress(slot: UInt): UInt = physical(base + (slot << 4))
  def rightsAddress(rowLines: UInt, slot: UInt): UInt =
    physical(rightsBase + (rowLines << 6) + slot)
  def offerAddress(rowLines: UInt, slot: UInt): UInt =
    physical(offersBase + (rowLines << 8) + (slot << 2))

  private def physical(address: UInt) = address(paddrBits - 1, 0)
}

/** Whole pages, as one division sees them. */
class RangeTag(implicit p: Parameters) extends CellBundle {
  val division = UInt(divisionBits.W)
  val first = UInt(vpnBits.W)
  val last = UInt(vpnBits.W)

  def covers(page: UInt): Bool = first <= page && page <= last
}

/** A TLB entry. A denial is cached too, as an entry with no rights. */
class Translation(implicit p: Parameters) extends CellBundle {
  val tag = new RangeTag
  val offset = UInt(ppnBits.W) // Added to a virtual page, it gives the physical one.
  val rights = new Rights
}
