package simulation

import chisel3._
import chisel3.util._
import freechips.rocketchip.config.Parameters
import freechips.rocketchip.diplomacy._
import freechips.rocketchip.tilelink._

// The two ports that the C++ simulator drives. Both move 64 bits a beat.

class Request extends Bundle {
  val write = Bool()
  val id = UInt(8.W)
  val address = UInt(32.W)
  val logSize = UInt(3.W)
  val mask = UInt(8.W)
  val data = UInt(64.W)
}

class Response extends Bundle {
  val write = Bool()
  val id = UInt(8.W)
  val logSize = UInt(3.W)
  val data = UInt(64.W)
}

class Port extends Bundle {
  val request = Decoupled(new Request)
  val response = Flipped(Decoupled(new Response))
}

/** Main memory, which the simulator answers in order. */
class MemoryPort(range: AddressSet)(implicit p: Parameters) extends LazyModule {
  private val sizes = TransferSizes(1, 64)
  val node = TLManagerNode(Seq(TLManagerPortParameters(Seq(TLManagerParameters(
    address = Seq(range),
    resources = new MemoryDevice().reg,
    regionType = RegionType.UNCACHED,
    executable = true,
    supportsGet = sizes,
    supportsPutFull = sizes,
    supportsPutPartial = sizes,
    fifoId = Some(0))), beatBytes = 8, minLatency = 1)))

  lazy val module = new LazyModuleImp(this) {
    val io = IO(new Port)
    val (bus, edge) = node.in.head
    require(edge.bundle.sourceBits <= io.request.bits.id.getWidth)

    io.request.valid := bus.a.valid
    bus.a.ready := io.request.ready
    io.request.bits.write := edge.hasData(bus.a.bits)
    io.request.bits.id := bus.a.bits.source
    io.request.bits.address := bus.a.bits.address
    io.request.bits.logSize := bus.a.bits.size
    io.request.bits.mask := bus.a.bits.mask
    io.request.bits.data := bus.a.bits.data

    val response = io.response.bits
    bus.d.valid := io.response.valid
    io.response.ready := bus.d.ready
    bus.d.bits := edge.AccessAck(response.id, response.logSize, response.data)
    when (response.write) { bus.d.bits.opcode := TLMessages.AccessAck }

    bus.b.valid := false.B
    bus.c.ready := true.B
    bus.e.ready := true.B
  }
}

/** The host's way into memory, coherent with the core's cache, for `tohost` and `fromhost`. */
class HostPort(implicit p: Parameters) extends LazyModule {
  val node = TLClientNode(Seq(TLClientPortParameters(Seq(TLClientParameters(name = "host")))))

  lazy val module = new LazyModuleImp(this) {
    val io = IO(Flipped(new Port))
    val (bus, edge) = node.out.head

    val request = io.request.bits
    bus.a.valid := io.request.valid
    io.request.ready := bus.a.ready
    bus.a.bits := Mux(request.write,
      edge.Put(0.U, request.address, request.logSize, request.data, request.mask)._2,
      edge.Get(0.U, request.address, request.logSize)._2)

    io.response.valid := bus.d.valid
    bus.d.ready := io.response.ready
    io.response.bits.write := !edge.hasData(bus.d.bits)
    io.response.bits.id := 0.U
    io.response.bits.logSize := bus.d.bits.size
    io.response.bits.data := bus.d.bits.data

    bus.b.ready := true.B
    bus.c.valid := false.B
    bus.e.valid := false.B
  }
}
