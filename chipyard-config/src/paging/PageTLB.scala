package paging

import chisel3._
import chisel3.experimental.chiselName
import chisel3.util._
import freechips.rocketchip.config.Parameters
import freechips.rocketchip.rocket.{PTE, SFenceReq}
import freechips.rocketchip.tile.{CoreBundle, CoreModule}
import freechips.rocketchip.util.{ParityCode, PseudoLRU}

/** What the RAM keeps of a page. Whether it is valid or global is in registers, for the fences. */
class PageEntry(val tagBits: Int)(implicit p: Parameters) extends CoreBundle {
  val tag = UInt(tagBits.W)
  val ppn = UInt(ppnBits.W)
  val d, a, u, x, w, r = Bool()
}

/** The second-level TLB of small pages. It answers two cycles after a lookup, as Rocket's does. */
@chiselName
class PageTLB(nEntries: Int, nWays: Int)(implicit p: Parameters) extends CoreModule {
  val io = IO(new Bundle {
    val lookup = Flipped(Valid(UInt(vpnBits.W)))
    val page = Input(UInt(vpnBits.W)) // That of the last lookup, until its refill is over.
    val hit = Output(Bool())
    val miss = Output(Bool())
    val pte = Output(new PTE)
    val refill = Flipped(Valid(new PTE)) // Only after a miss, and never beside a lookup.
    val sfence = Flipped(Valid(new SFenceReq))
  })

  val nSets = nEntries / nWays
  require(isPow2(nEntries) && isPow2(nWays) && nWays > 1 && nSets > 1)
  val setBits = log2Ceil(nSets)
  val entryType = new PageEntry(vpnBits - setBits)
  val parity = new ParityCode
  def setOf(page: UInt): UInt = page(setBits - 1, 0)

  val rams = Seq.fill(nWays)(SyncReadMem(nSets, UInt(parity.width(entryType.getWidth).W)))
  val valid = RegInit(VecInit(Seq.fill(nWays)(0.U(nSets.W))))
  val global = Reg(Vec(nWays, UInt(nSets.W)))
  val ages = Mem(nSets, UInt((nWays - 1).W))
  val set = setOf(io.page)
  val tag = io.page >> setBits

  val reading = RegNext(io.lookup.valid, false.B)
  val words = rams.map(ram => RegEnable(ram.read(setOf(io.lookup.bits), io.lookup.valid), reading))
  val validWays = RegEnable(VecInit(valid.map(_(set))).asUInt, reading)
  val globalWays = RegEnable(VecInit(global.map(_(set))).asUInt, reading)

  val comparing = RegNext(reading, false.B)
  val decoded = words.map(parity.decode)
  val entries = decoded.map(_.uncorrected.asTypeOf(entryType))
  val corrupt = (validWays & VecInit(decoded.map(_.error)).asUInt).orR
  val matches = validWays & VecInit(entries.map(_.tag === tag)).asUInt
  io.hit := comparing && matches.orR && !corrupt
  io.miss := comparing && !io.hit

  val found = Mux1H(matches, entries)
  io.pte := 0.U.asTypeOf(new PTE)
  for ((name, field) <- found.elements if name != "tag") io.pte.elements(name) := field
  io.pte.g := (matches & globalWays).orR
  io.pte.v := true.B

  // A fence in the cycle of a refill may be meant for that very page.
  val refilling = io.refill.valid && !io.sfence.valid
  val tree = new PseudoLRU(nWays)
  val age = ages(set)
  val victim = Mux(validWays.andR, tree.get_replace_way(age), PriorityEncoder(~validWays))
  val used = Mux(refilling, victim, OHToUInt(matches))
  when (io.hit || refilling) { ages(set) := tree.get_next_state(age, used) }

  val entry = Wire(entryType)
  for ((name, field) <- entry.elements if name != "tag") field := io.refill.bits.elements(name)
  entry.tag := tag
  for (way <- 0 until nWays) {
    when (refilling && victim === way.U) {
      rams(way).write(set, parity.encode(entry.asUInt))
      valid(way) := valid(way).bitSet(set, true.B)
      global(way) := global(way).bitSet(set, io.refill.bits.g)
    }
  }

  // The tags are in RAM, so a fence of one page empties its whole set.
  val fence = io.sfence.bits
  val fencedSet = UIntToOH(setOf(fence.addr >> pgIdxBits))
  for (way <- 0 until nWays) {
    when (io.sfence.valid) {
      valid(way) := valid(way) & Mux(fence.rs1, ~fencedSet, Mux(fence.rs2, global(way), 0.U))
    }
    when (comparing && corrupt) { valid(way) := 0.U }
  }
}
