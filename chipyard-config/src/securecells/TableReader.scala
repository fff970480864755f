package securecells

import chisel3._
import chisel3.experimental.chiselName
import chisel3.util._
import freechips.rocketchip.config.Parameters
import freechips.rocketchip.rocket.{HellaCacheIO, M_XRD}

class TableRead(implicit p: Parameters) extends CellBundle {
  val address = UInt(paddrBits.W)
  val wholeSlot = Bool() // 16 bytes, and otherwise one.
}

/** Reads the table through the data cache, which checks PMP as for the supervisor.
  *
  * Hold `read` until `done`. Memory that PMP forbids, or that is not cacheable, gives `failed`:
  * a walk may be speculative, so it must never touch a device.
  */
@chiselName
class TableReader(implicit p: Parameters) extends CellModule {
  val io = IO(new Bundle {
    val read = Flipped(Valid(new TableRead))
    val done = Output(Bool())
    val failed = Output(Bool())
    val data = Output(UInt(128.W)) // Holds until the next read.
    val cache = new HellaCacheIO
  })

  val words = Reg(Vec(2, UInt(64.W)))
  val sent, received = RegInit(0.U(2.W))
  val wanted = Mux(io.read.bits.wholeSlot, 2.U, 1.U)

  val s1Valid = RegNext(io.cache.req.fire(), false.B)
  val s2Valid = RegNext(s1Valid && !io.cache.s1_kill, false.B)
  val retry = s2Valid && io.cache.s2_nack
  val fault = s2Valid && !retry && (io.cache.s2_xcpt.ae.ld || io.cache.s2_uncached)

  io.cache.req.valid := io.read.valid && sent < wanted && !io.done && !retry && !fault
  io.cache.req.bits := 0.U.asTypeOf(io.cache.req.bits)
  io.cache.req.bits.phys := true.B
  io.cache.req.bits.cmd := M_XRD
  io.cache.req.bits.addr := io.read.bits.address | sent(0) << 3
  io.cache.req.bits.size := Mux(io.read.bits.wholeSlot, 3.U, 0.U)
  io.cache.s1_data := 0.U.asTypeOf(io.cache.s1_data)
  io.cache.s1_kill := retry || fault
  io.cache.s2_kill := s2Valid && io.cache.s2_uncached
  io.cache.keep_clock_enabled := io.read.valid

  when (io.cache.req.fire()) { sent := sent + 1.U }
  when (retry) { sent := received }
  when (io.cache.resp.valid) {
    words(received(0)) := io.cache.resp.bits.data
    received := received + 1.U
  }
  when (io.done) {
    sent := 0.U
    received := 0.U
  }

  io.failed := RegNext(fault, false.B)
  io.done := io.failed || received === wanted
  io.data := words.asUInt
}
