package securecells

import chisel3._
import chisel3.util._
import freechips.rocketchip.config.Parameters
import freechips.rocketchip.rocket._
import freechips.rocketchip.rocket.ALU._

/** The numbers and encodings of docs/securecells-isa.md. */
object Isa {
  val satpMode = 15

  def allRights: UInt = 0xe.U(4.W)
  def noRights: UInt = 0xc1.U(8.W)
  def noOffer: UInt = 0xfffffff0L.U(32.W)

  def JALS  = BitPat("b?????????????????????????0101011")
  def JALRS = BitPat("b0000000??????????000?????0001011")
  def ENTRY = BitPat("b00000000000000000001000000001011")
  def INVAL = BitPat("b100000000000?????010000000001011")
  def REVAL = BitPat("b0000000??????????010000000001011")
  def PROT  = BitPat("b0000000??????????011000000001011")
  def GRANT = BitPat("b?????????????????100?????0001011")
  def TFER  = BitPat("b?????????????????101?????0001011")
  def RECV  = BitPat("b?????????????????110?????0001011")
  def EXCL  = BitPat("b0000000??????????111?????0001011")
  def SCCCK = BitPat("b1000000??????????111?????0001011")
  def SCCA  = BitPat("b100000100000?????111?????0001011")
  def SCPA  = BitPat("b1000010??????????111?????0001011")
  def SCGA  = BitPat("b1000011??????????111?????0001011")

  def switches = Seq(JALS, JALRS)
  def offers = Seq(GRANT, TFER, RECV)
  def permissionChanges = Seq(INVAL, REVAL, PROT, EXCL) ++ offers
  def tableAssists = Seq(SCCCK, SCCA, SCPA, SCGA)

  def isAny(instruction: UInt, patterns: Seq[BitPat]): Bool =
    patterns.map(_ === instruction).reduce(_ || _)

  def offerImmediate(instruction: UInt): SInt = Cat(instruction(31, 25), instruction(11, 7)).asSInt

  object Csr {
    val usid = 0x082
    val urid = 0x083
    val uxid = 0x084
    val mtirs1 = 0xbc0
    val mtirs2 = 0xbc1
    val mtiimm = 0xbc2
    val mtird = 0xbc3
    val mtirdval = 0xbc4
    val mtidivs = 0xbc5
  }

  object Cause {
    val illegalAddress = 24
    val illegalPermission = 25
    val invalidDivision = 26
    val invalidCellState = 27
    val illegalTarget = 28
    val all = illegalAddress to illegalTarget
  }
}

/** Rows for Rocket's decoder. They only move operands; `Pipeline` gives them their meaning. */
class CellDecode(implicit val p: Parameters) extends DecodeConstants {
  import Isa._

  private def row(
      jal: BitPat = N, jalr: BitPat = N, rs1: BitPat = Y, rs2: BitPat = Y, rd: BitPat = N,
      alu1: BitPat = BitPat(A1_RS1), alu2: BitPat = BitPat(A2_ZERO)): List[BitPat] =
    List(Y, N, N, N, jal, jalr, rs2, rs1, N, alu2, alu1, IMM_X, BitPat(DW_XPR), BitPat(FN_ADD),
      N, M_X, N, N, N, N, N, N, rd, BitPat(CSR.N), N, N, N, N)

  val table: Array[(BitPat, List[BitPat])] = Array(
    // JALS names its division in rd, which `SwitchBuffer` presents as rs2.
    JALS -> row(jal = Y, rs1 = N, rd = Y, alu1 = BitPat(A1_PC), alu2 = BitPat(A2_SIZE)),
    JALRS -> row(jalr = Y, rd = Y),
    ENTRY -> row(rs1 = N, rs2 = N)
  ) ++ (Seq(INVAL, REVAL, PROT) ++ offers).map(_ -> row()) ++
    (EXCL +: tableAssists).map(_ -> row(rd = Y))
}
