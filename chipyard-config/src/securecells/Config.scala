package securecells

import freechips.rocketchip.config.{Config, Field}
import freechips.rocketchip.rocket.PgLevels
import freechips.rocketchip.tile.HasCoreParameters

/** The sizes of the three range TLBs. The defaults are those of the paper's Table 3.3. */
case class SecureCellsParams(
    instructionEntries: Int = 8,
    dataEntries: Int = 16,
    secondLevelEntries: Int = 32)

case object SecureCellsKey extends Field[Option[SecureCellsParams]](None)

/** Adds SecureCells to every Rocket tile. Sv39 stays. */
class WithSecureCells(params: SecureCellsParams = SecureCellsParams())
    extends Config((_, _, _) => {
      case SecureCellsKey => Some(params)
      // Cells have 48-bit addresses, and Rocket sizes its addresses by its deepest page table.
      case PgLevels => 4
    })

trait HasCellParameters extends HasCoreParameters {
  def cellParams: SecureCellsParams = p(SecureCellsKey).get
  def divisionBits: Int = 28

  // A table takes 64T(16 + 5R) bytes and must fit in physical memory, which bounds its fields.
  def lineBits: Int = paddrBits - 10
  def rowBits: Int = paddrBits - 8
  def slotBits: Int = lineBits + 6
}
