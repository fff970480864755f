package simulation

import chisel3._
import freechips.rocketchip.config.Parameters
import freechips.rocketchip.diplomacy._
import freechips.rocketchip.rocket.TracedInstruction
import freechips.rocketchip.subsystem._
import freechips.rocketchip.tilelink.TLBuffer

/** One instruction that retires or traps. */
class Retirement extends Bundle {
  val valid = Bool()
  val pc = UInt(64.W)
  val instruction = UInt(32.W)
  val privilege = UInt(2.W)
  val trap = Bool()
  val interrupt = Bool()
  val cause = UInt(8.W)
  val tval = UInt(64.W)
}

/** One core, its timer, and 1 GiB of memory, at whose start the core begins. */
class Soc(implicit p: Parameters) extends RocketSubsystem with HasHierarchicalBusTopology {
  val memoryRange = AddressSet(0x80000000L, 0x3fffffffL)

  // With a buffer on each, no output of the top depends on an input in the same cycle. That lets
  // the simulator evaluate the design once for each edge of the clock.
  val memoryPort = LazyModule(new MemoryPort(memoryRange))
  mbus.coupleTo("memory_port") { memoryPort.node := TLBuffer() := _ }
  val hostPort = LazyModule(new HostPort)
  sbus.coupleFrom("host_port") { _ := TLBuffer() := hostPort.node }

  val traceSink = BundleBridgeSink[Vec[TracedInstruction]]()
  traceSink := tiles.head.traceNode

  override lazy val module = new SocModule(this)
}

class SocModule(soc: Soc) extends RocketSubsystemModuleImp(soc) {
  val memory = IO(new Port)
  val host = IO(Flipped(new Port))
  val retired = IO(Output(new Retirement))
  memory <> soc.memoryPort.module.io
  soc.hostPort.module.io <> host
  global_reset_vector := soc.memoryRange.base.U
  // `mtime` counts cycles, so that a test can place an interrupt on any one of them.
  soc.clintOpt.foreach(_.module.io.rtcTick := true.B)

  private val trace = soc.traceSink.bundle.head
  retired.valid := trace.valid
  retired.pc := trace.iaddr.asSInt.pad(64).asUInt
  retired.instruction := trace.insn
  retired.privilege := trace.priv
  retired.trap := trace.exception
  retired.interrupt := trace.interrupt
  retired.cause := trace.cause
  retired.tval := trace.tval.asSInt.pad(64).asUInt
}

class Top(implicit p: Parameters) extends MultiIOModule {
  val memory = IO(new Port)
  val host = IO(Flipped(new Port))
  val retired = IO(Output(new Retirement))

  val soc = Module(DisableMonitors(q => LazyModule(new Soc()(q))).module)
  memory <> soc.memory
  soc.host <> host
  retired := soc.retired
  soc.meip.foreach(_.foreach(_ := false.B))
}
