package chipyard

import org.chipsalliance.cde.config.Config

/** The core has no debug mode, so the host reaches memory through the serial port alone. */
class WithOnlyVerifiedTile(module: String) extends Config(
  new securecells.WithVerifiedTile(module) ++
  new chipyard.config.WithNoDebug ++
  new chipyard.config.AbstractConfig)

class SecureCellsBaselineConfig extends Config(new WithOnlyVerifiedTile("verified_rocket"))
class SecureCellsConfig extends Config(new WithOnlyVerifiedTile("verified_securecells"))
class SecureCellsHardwareConfig
    extends Config(new WithOnlyVerifiedTile("verified_securecells_hardware"))
class SecureCellsNoSv39Config
    extends Config(new WithOnlyVerifiedTile("verified_securecells_no_sv39"))
