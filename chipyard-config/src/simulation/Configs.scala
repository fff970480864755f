package simulation

import freechips.rocketchip.config.Config
import freechips.rocketchip.devices.debug.DebugModuleKey
import freechips.rocketchip.devices.tilelink.PLICKey
import freechips.rocketchip.subsystem._
import securecells.{WithPermissionUnit, WithSecureCells, WithoutPageTables}

/** The caches and page TLBs of the paper's Table 3.3, and counters for their misses. */
class WithPaperSizes extends Config((site, _, up) => {
  case RocketTilesKey => up(RocketTilesKey, site).map { tile =>
    tile.copy(
      core = tile.core.copy(nL2TLBEntries = 1024, nPerfCounters = 3, useDebug = false),
      icache = tile.icache.map(_.copy(nSets = 64, nWays = 8, nTLBEntries = 32)),
      dcache = tile.dcache.map(_.copy(nSets = 64, nWays = 8, nTLBEntries = 32)))
  }
})

/** The simulator needs neither, and is faster without them. */
class WithoutDebugAndPlic extends Config((_, _, _) => {
  case DebugModuleKey => None
  case PLICKey => None
})

class BaselineConfig extends Config(
  new WithPaperSizes ++
  new WithoutDebugAndPlic ++
  new WithNBigCores(1) ++
  new WithDTS("simulated-rocket", Nil) ++
  new WithTimebase(1000000) ++
  new BaseSubsystemConfig)

class SecureCellsConfig extends Config(new WithSecureCells ++ new BaselineConfig)
class PermissionUnitConfig extends Config(new WithPermissionUnit ++ new SecureCellsConfig)
class NoSv39Config extends Config(new WithoutPageTables ++ new SecureCellsConfig)
