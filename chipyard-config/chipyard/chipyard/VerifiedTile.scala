package securecells

import chisel3._
import chisel3.util._
import freechips.rocketchip.diplomacy.{AddressSet, IdRange, TransferSizes}
import freechips.rocketchip.prci.{ClockCrossingType, ClockSinkParameters}
import freechips.rocketchip.resources._
import freechips.rocketchip.rocket.{DCacheParams, ICacheParams, RocketCoreParams}
import freechips.rocketchip.subsystem._
import freechips.rocketchip.tile._
import freechips.rocketchip.tilelink._
import org.chipsalliance.cde.config.{Config, Parameters}

/** `module` chooses the core. The rest only describes it, for the device tree. */
case class VerifiedTileParams(module: String) extends InstantiableTileParams[VerifiedTile] {
  val core = RocketCoreParams(useDebug = false)
  val icache = Some(ICacheParams(nSets = 64, nWays = 8))
  val dcache = Some(DCacheParams(nSets = 64, nWays = 8))
  val btb = None
  val tileId = 0
  val blockerCtrlAddr = None
  val clockSinkParams = ClockSinkParameters()
  val baseName = "verified_tile"
  val uniqueName = s"${baseName}_$tileId"

  def instantiate(crossing: HierarchicalElementCrossingParamsLike, lookup: LookupByHartIdImpl)(
      implicit p: Parameters): VerifiedTile =
    new VerifiedTile(this, crossing.crossingType, lookup, p)
}

case class VerifiedTileAttachParams(
    tileParams: VerifiedTileParams,
    crossingParams: RocketCrossingParams = RocketCrossingParams())
    extends CanAttachTile {
  type TileType = VerifiedTile
}

/** The only tile of a system, since the core's hart number is fixed at 0. */
class WithVerifiedTile(module: String) extends Config((_, _, up) => {
  case TilesLocated(InSubsystem) =>
    require(up(NumTiles) == 0, "a verified tile must be the only one")
    Seq(VerifiedTileAttachParams(VerifiedTileParams(module)))
  case NumTiles => 1
})

/** The core keeps its coherent TileLink port, so the host sees `tohost` behind its cache. */
class VerifiedTile(
    val params: VerifiedTileParams,
    crossing: ClockCrossingType,
    lookup: LookupByHartIdImpl,
    q: Parameters)
    extends BaseTile(params, crossing, lookup, q)
    with SinksExternalInterrupts
    with SourcesExternalNotifications {
  val intOutwardNode = None
  val slaveNode = TLIdentityNode()
  val masterNode = visibilityNode

  val coreNode = TLClientNode(Seq(TLMasterPortParameters.v1(Seq(
    TLMasterParameters.v1("data cache", IdRange(0, 1), supportsProbe = TransferSizes(64)),
    TLMasterParameters.v1("uncached data", IdRange(1, 2), requestFifo = true),
    TLMasterParameters.v1("instruction cache", IdRange(2, 3))))))
  tlMasterXbar.node := TLWidthWidget(8) := coreNode
  tlOtherMastersNode := tlMasterXbar.node
  masterNode :=* tlOtherMastersNode
  tlSlaveXbar.node :*= slaveNode

  val cpuDevice: SimpleDevice = new SimpleDevice("cpu", Seq("sifive,rocket0", "riscv")) {
    override def parent = Some(ResourceAnchors.cpus)
    override def describe(resources: ResourceBindings): Description = {
      val Description(name, mapping) = super.describe(resources)
      Description(name, mapping ++ cpuProperties ++ nextLevelCacheProperty ++ tileProperties)
    }
  }
  ResourceBinding { Resource(cpuDevice, "reg").bind(ResourceAddress(tileId)) }

  override lazy val module = new VerifiedTileModule(this)
}

class VerifiedTileModule(tile: VerifiedTile) extends BaseTileModuleImp(tile) {
  private val (bus, edge) = tile.coreNode.out.head
  // The core's own memory map is fixed: this, and the timer where Rocket Chip always has it.
  private val memory = AddressSet(0x80000000L, 0x3fffffffL)
  require(
    Seq(memory.base, memory.max).forall(edge.manager.find(_).exists(_.supportsAcquireT.max == 64)),
    s"the core needs $memory to be cached memory, in lines of 64 bytes")

  val core = Module(new VerifiedCore(tile.params.module))
  core.io.clock := clock

  // The boot ROM is not in that map. All that it does is to jump to memory, once the host has
  // loaded the program and raised the software interrupt. Leaving reset then has the same effect.
  val interrupts = Wire(new TileInterrupts()(tile.p))
  tile.decodeCoreInterrupts(interrupts)
  interrupts.lip.foreach(_ := false.B)
  val isLoaded = RegEnable(true.B, false.B, interrupts.msip)
  core.io.reset := reset.asBool || !isLoaded
  core.io.msip := interrupts.msip
  core.io.mtip := interrupts.mtip

  // The core takes a sink of two bits and cannot wait on channel E, so both are handled here.
  // It has one Acquire at a time, and the next waits until this one's GrantAck has left.
  val sink = RegEnable(bus.d.bits.sink, bus.d.fire && edge.isRequest(bus.d.bits))
  val acks = Module(new Queue(chiselTypeOf(bus.e.bits), 2))
  acks.io.enq.valid := core.io.e.valid && isLoaded
  acks.io.enq.bits := edge.GrantAck(sink)
  bus.e <> acks.io.deq

  val mayRequest = isLoaded && !acks.io.deq.valid
  bus.a.valid := core.io.a.valid && mayRequest
  core.io.a.ready := bus.a.ready && mayRequest
  bus.a.bits := 0.U.asTypeOf(bus.a.bits)
  bus.a.bits.opcode := core.io.a.opcode
  bus.a.bits.param := core.io.a.param
  bus.a.bits.size := core.io.a.size
  bus.a.bits.source := core.io.a.source
  bus.a.bits.address := core.io.a.address
  bus.a.bits.mask := core.io.a.mask
  bus.a.bits.data := core.io.a.data
  bus.a.bits.corrupt := core.io.a.corrupt

  // A broadcast hub probes for every line that the host loads. Until then the cache is empty.
  val isMine = isLoaded && bus.b.bits.address >= memory.base.U && bus.b.bits.address <= memory.max.U
  val misses = Module(new Queue(chiselTypeOf(bus.c.bits), 1))
  misses.io.enq.valid := bus.b.valid && !isMine
  misses.io.enq.bits := edge.ProbeAck(bus.b.bits, TLPermissions.NtoN)
  core.io.b.valid := bus.b.valid && isMine
  bus.b.ready := Mux(isMine, core.io.b.ready, misses.io.enq.ready)
  core.io.b.param := bus.b.bits.param
  core.io.b.address := bus.b.bits.address

  val answers = Wire(Decoupled(chiselTypeOf(bus.c.bits)))
  answers.valid := core.io.c.valid && isLoaded
  core.io.c.ready := answers.ready
  answers.bits := 0.U.asTypeOf(bus.c.bits)
  answers.bits.opcode := core.io.c.opcode
  answers.bits.param := core.io.c.param
  answers.bits.size := core.io.c.size
  answers.bits.source := core.io.c.source
  answers.bits.address := core.io.c.address
  answers.bits.data := core.io.c.data
  TLArbiter.lowest(edge, bus.c, answers, misses.io.deq)

  core.io.d.valid := bus.d.valid
  bus.d.ready := core.io.d.ready
  core.io.d.opcode := bus.d.bits.opcode
  core.io.d.param := bus.d.bits.param
  core.io.d.size := bus.d.bits.size
  core.io.d.source := bus.d.bits.source
  core.io.d.denied := bus.d.bits.denied
  core.io.d.data := bus.d.bits.data
  core.io.d.corrupt := bus.d.bits.corrupt

  tile.reportHalt(None)
  tile.reportCease(None)
  tile.reportWFI(None)
  tile.traceSourceNode.bundle := 0.U.asTypeOf(tile.traceSourceNode.bundle)
  tile.bpwatchSourceNode.bundle := 0.U.asTypeOf(tile.bpwatchSourceNode.bundle)
}
