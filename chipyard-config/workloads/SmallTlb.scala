package agreement

import freechips.rocketchip.config.Config
import freechips.rocketchip.subsystem.RocketTilesKey
import simulation.BaselineConfig

/** A reach of 256 KiB, so that a store small enough to run in full misses this TLB. */
class WithSmallSecondLevelTlb extends Config((site, _, up) => {
  case RocketTilesKey => up(RocketTilesKey, site).map { tile =>
    tile.copy(core = tile.core.copy(nL2TLBEntries = 64))
  }
})

class SmallTlbConfig extends Config(new WithSmallSecondLevelTlb ++ new BaselineConfig)
