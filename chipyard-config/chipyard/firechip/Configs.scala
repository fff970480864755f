package firechip.chip

import org.chipsalliance.cde.config.Config

/** The tile has no trace port for TracerV, and can address 1 GiB. */
class WithVerifiedTileOnFireSim(soc: Config) extends Config(
  new chipyard.config.WithNoTraceIO ++
  new freechips.rocketchip.subsystem.WithExtMemSize(1L << 30) ++
  new WithDefaultFireSimBridges ++
  new WithFireSimConfigTweaks ++
  soc)

class FireSimSecureCellsBaselineConfig
    extends WithVerifiedTileOnFireSim(new chipyard.SecureCellsBaselineConfig)
class FireSimSecureCellsConfig extends WithVerifiedTileOnFireSim(new chipyard.SecureCellsConfig)
class FireSimSecureCellsHardwareConfig
    extends WithVerifiedTileOnFireSim(new chipyard.SecureCellsHardwareConfig)
class FireSimSecureCellsNoSv39Config
    extends WithVerifiedTileOnFireSim(new chipyard.SecureCellsNoSv39Config)
