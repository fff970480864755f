package securecells

import chisel3._
import freechips.rocketchip.config.{Config, Field, Parameters}
import freechips.rocketchip.rocket.PgLevels
import freechips.rocketchip.subsystem.RocketTilesKey
import freechips.rocketchip.tile.HasCoreParameters

/** The range TLBs' sizes are those of the paper's Table 3.3. */
case class SecureCellsParams(
    instructionEntries: Int = 8,
    dataEntries: Int = 16,
    secondLevelEntries: Int = 32,
    permissionUnit: Boolean = false, // Without it, seven instructions trap to the firmware.
    pageTables: Boolean = true) {
  def cachePorts: Int = if (permissionUnit) 2 else 1
}

case object SecureCellsKey extends Field[Option[SecureCellsParams]](None)

/** Adds SecureCells to every Rocket tile. Sv39 stays. */
class WithSecureCells(params: SecureCellsParams = SecureCellsParams())
    extends Config((_, _, _) => {
      case SecureCellsKey => Some(params)
      // Cells have 48-bit addresses, and Rocket sizes its addresses by its deepest page table.
      case PgLevels => 4
    })

/** Runs the permission instructions in hardware. It goes before `WithSecureCells`. */
class WithPermissionUnit extends Config((site, _, up) => {
  case SecureCellsKey => up(SecureCellsKey, site).map(_.copy(permissionUnit = true))
})

/** Leaves cells as the only translation, as in the paper. It goes before `WithSecureCells`. */
class WithoutPageTables extends Config((site, _, up) => {
  case SecureCellsKey => up(SecureCellsKey, site).map(_.copy(pageTables = false))
  case RocketTilesKey =>
    up(RocketTilesKey, site).map(tile => tile.copy(core = tile.core.copy(nL2TLBEntries = 0)))
})

/** What the patches ask, of a core with or without SecureCells. */
object Has {
  def pageTables(implicit p: Parameters): Boolean = p(SecureCellsKey).forall(_.pageTables)
  def cachePorts(implicit p: Parameters): Int = p(SecureCellsKey).fold(0)(_.cachePorts)
}

trait HasCellParameters extends HasCoreParameters {
  def cellParams: SecureCellsParams = p(SecureCellsKey).get
  def divisionBits: Int = 28

  // A table takes 64T(16 + 5R) bytes and must fit in physical memory, which bounds its fields.
  def lineBits: Int = paddrBits - 10
  def rowBits: Int = paddrBits - 8
  def slotBits: Int = lineBits + 6

  def isCanonical(address: UInt): Bool = {
    val top = address(xLen - 1, vaddrBits - 1)
    top.andR || !top.orR
  }
}
