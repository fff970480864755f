package securecells

import chisel3._
import chisel3.util.HasBlackBoxResource

/** A tile of Rocket Chip 1.2.6, as the Verilog that the harness verifies. See `tile.v`. */
class VerifiedCore(module: String) extends BlackBox with HasBlackBoxResource {
  override def desiredName: String = module

  val io = IO(new Bundle {
    val clock = Input(Clock())
    val reset, msip, mtip = Input(Bool())
    val a = new Bundle {
      val ready = Input(Bool())
      val valid, corrupt = Output(Bool())
      val opcode, param = Output(UInt(3.W))
      val size = Output(UInt(4.W))
      val source = Output(UInt(2.W))
      val address = Output(UInt(32.W))
      val mask = Output(UInt(8.W))
      val data = Output(UInt(64.W))
    }
    val b = new Bundle {
      val ready = Output(Bool())
      val valid = Input(Bool())
      val param = Input(UInt(2.W))
      val address = Input(UInt(32.W))
    }
    val c = new Bundle {
      val ready = Input(Bool())
      val valid = Output(Bool())
      val opcode, param = Output(UInt(3.W))
      val size = Output(UInt(4.W))
      val source = Output(UInt(2.W))
      val address = Output(UInt(32.W))
      val data = Output(UInt(64.W))
    }
    val d = new Bundle {
      val ready = Output(Bool())
      val valid, denied, corrupt = Input(Bool())
      val opcode = Input(UInt(3.W))
      val param, source = Input(UInt(2.W))
      val size = Input(UInt(4.W))
      val data = Input(UInt(64.W))
    }
    val e = new Bundle {
      val valid = Output(Bool())
    }
  })

  addResource(s"/securecells/$module.v")
}
