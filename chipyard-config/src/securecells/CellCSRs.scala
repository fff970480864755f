package securecells

import chisel3._
import chisel3.experimental.chiselName
import chisel3.util._
import freechips.rocketchip.config.Parameters
import freechips.rocketchip.rocket.{CSRFile, CSRs, PRV}

/** What an instruction that traps for emulation would have read, and the register it writes. */
class TrapOperands(implicit p: Parameters) extends CellBundle {
  val rs1 = UInt(xLen.W)
  val rs2 = UInt(xLen.W)
  val immediate = SInt(12.W)
  val rd = UInt(5.W)
}

/** As the CSR file sees it. */
class CellCSRIO(implicit p: Parameters) extends CellBundle {
  val usid = Output(UInt(divisionBits.W))
  val urid = Output(UInt(divisionBits.W))
  val switchTo = Flipped(Valid(UInt(divisionBits.W)))
  val trapOperands = Flipped(Valid(new TrapOperands))
  val divisions = Input(UInt(rowBits.W)) // As the walker validated it, whatever memory holds now.
  val mretResult = Output(UInt(5.W)) // The register that `mret` would write now, or x0.
  val satpWritten = Output(Bool())
  val holdInterrupts = Input(Bool())
}

/** The division registers with their trap rules, and the trap-assist registers. */
@chiselName
class CellCSRs(io: CellCSRIO)(implicit val p: Parameters) extends HasCellParameters {
  import Isa.Csr

  val usid = RegInit(0.U(divisionBits.W))
  val urid = RegInit(0.U(divisionBits.W))
  val uxid = RegInit(0.U(divisionBits.W))
  val operands = RegEnable(io.trapOperands.bits, io.trapOperands.valid)
  val result = Reg(UInt(xLen.W))
  val resultIsArmed = RegInit(false.B)

  val readMapping: Seq[(Int, Bits)] = Seq(
    Csr.usid -> usid,
    Csr.urid -> urid,
    Csr.uxid -> uxid,
    Csr.mtirs1 -> operands.rs1,
    Csr.mtirs2 -> operands.rs2,
    Csr.mtiimm -> operands.immediate.pad(xLen).asUInt,
    Csr.mtird -> operands.rd,
    Csr.mtirdval -> result,
    Csr.mtidivs -> io.divisions)

  /** Called last, so that these connections win over the file's own. */
  def attach(file: CSRFile): Unit = {
    def written(number: Int) = file.csr_wen && file.decoded_addr(number)

    // The first three are numbered as user registers, so Rocket's own check lets anyone write them.
    val privilege = file.io.status.prv
    for (decode <- file.io.decode) {
      when (decode.csr === Csr.uxid.U && privilege === PRV.U.U) { decode.read_illegal := true.B }
      val isReadOnly =
        decode.csr >= Csr.mtirs1.U && decode.csr <= Csr.mtird.U || decode.csr === Csr.mtidivs.U
      when (isReadOnly || decode.csr === Csr.usid.U && privilege =/= PRV.M.U) {
        decode.write_illegal := true.B
      }
    }

    // Too large a number must stay too large. Truncated, it would name some other division.
    val isTooLarge = (file.wdata >> divisionBits).orR
    val division = file.wdata(divisionBits - 1, 0) | Fill(divisionBits, isTooLarge)
    for ((number, register) <- Seq(Csr.usid -> usid, Csr.urid -> urid, Csr.uxid -> uxid)) {
      when (written(number)) { register := division }
    }

    val isSret = file.insn_ret && !file.io.rw.addr(9)
    val isMret = file.insn_ret && file.io.rw.addr(10, 9) === 1.U
    when (io.switchTo.valid) {
      usid := io.switchTo.bits
      urid := usid
    }
    when (file.exception && file.delegate && !file.trapToDebug) {
      usid := 0.U
      urid := usid
      uxid := urid
    }
    when (isSret && file.io.ptbr.mode === Isa.satpMode.U) {
      usid := urid
      urid := uxid
      uxid := 0.U
    }

    when (written(Csr.mtirdval)) {
      result := file.wdata
      resultIsArmed := true.B
    }
    when (isMret) {
      file.io.rw.rdata := result
      resultIsArmed := false.B
    }

    when (io.holdInterrupts) { file.io.interrupt := false.B }

    io.usid := usid
    io.urid := urid
    io.mretResult := Mux(resultIsArmed, operands.rd, 0.U)
    io.satpWritten := written(CSRs.satp)
  }
}
