// SPDX-License-Identifier: MIT
// What signs and authenticates a pointer. The README draws the formats.
//
// x18 is the domain's context. x14 and x15 are kept from the register
// allocator, and hold nothing from one sequence to the next.
#include "Capacity.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace capacity;

static cl::opt<bool> Count("capacity-count",
                           cl::desc("Count signings and authentications"));

static constexpr StringLiteral Names[] = {
    "capacity.sign", "capacity.authenticate", "capacity.require_own"};

// The low bits of x18 are the signature of NULL. An ambient signature is stored
// as its difference from that, so zeroed memory holds valid NULLs.
//
// Whatever is neither ambient nor the domain's own gets a kernel's address,
// which keeps small negative numbers. To sign a pointer that has failed its
// authentication would give a signature that is only one bit from right.
static constexpr StringLiteral Sequences[] = {
    R"(lsr x14, $0, #39
       cbz x14, 1f
       and x14, x18, #0xff00000000000000
       eor x14, x14, $0
       tst x14, #0xffffff8000000000
       orr x14, $0, #0xff80000000000000
       csel $0, $0, x14, eq
       b.ne 2f
       pacdb $0, x18
       b 2f
    1: pacdza $0
       eor $0, $0, x18, lsl #39
    2:)",

    R"(tbz $0, #63, 1f
       tbnz $0, #55, 2f
       autdb $0, x18
       b 2f
    1: eor $0, $0, x18, lsl #39
       autdza $0
    2:)",

    R"(cbz $0, 1f
       eor x14, $0, x18
       lsr x14, x14, #56
       cbz x14, 1f
       orr $0, $0, #0xff80000000000000
    1:)"};

Value *capacity::emitMark(IRBuilder<> &B, Mark Kind, Value *Pointer) {
  Type *Bytes = B.getInt8PtrTy();
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      Names[unsigned(Kind)], Bytes, Bytes);
  for (auto Attr : {Attribute::InaccessibleMemOnly, Attribute::ReadOnly,
                    Attribute::NoUnwind, Attribute::WillReturn,
                    Attribute::NoFree, Attribute::NoSync})
    cast<Function>(Callee.getCallee())->addFnAttr(Attr);
  Value *Call = B.CreateCall(Callee, B.CreateBitOrPointerCast(Pointer, Bytes));
  return B.CreateBitOrPointerCast(Call, Pointer->getType());
}

Optional<Mark> capacity::markOf(const Value *V) {
  const auto *Call = dyn_cast<CallInst>(V);
  if (const Function *Callee = Call ? Call->getCalledFunction() : nullptr)
    for (auto Name : enumerate(Names))
      if (Callee->getName() == Name.value())
        return Mark(Name.index());
  return None;
}

static SmallVector<CallInst *> marksIn(Function &F) {
  SmallVector<CallInst *> Marks;
  for (Instruction &I : instructions(F))
    if (markOf(&I))
      Marks.push_back(cast<CallInst>(&I));
  return Marks;
}

/// Signing and authenticating undo each other, and leave NULL as it is.
static Value *simplified(CallInst &Call) {
  Value *Input = Call.getArgOperand(0);
  if (isa<ConstantPointerNull>(Input) || isa<UndefValue>(Input))
    return Input;
  Value *Source = Input->stripPointerCasts();
  Optional<Mark> Outer = markOf(&Call), Inner = markOf(Source);
  if ((Outer == Mark::Sign && Inner == Mark::Authenticate) ||
      (Outer == Mark::Authenticate && Inner == Mark::Sign))
    return cast<CallInst>(Source)->getArgOperand(0);
  return nullptr;
}

static bool isTestForNull(Use &U) {
  using namespace PatternMatch;
  ICmpInst::Predicate Predicate;
  return match(U.getUser(), m_ICmp(Predicate, m_Value(), m_Zero())) &&
         ICmpInst::isEquality(Predicate);
}

bool capacity::foldMarks(Function &F) {
  bool Changed = false;
  SmallVector<CallInst *> Marks = marksIn(F);
  for (CallInst *Call : Marks) {
    if (Value *Same = simplified(*Call))
      Call->replaceAllUsesWith(Same);
    Changed |= any_of(Call->uses(), isTestForNull);
    Call->replaceUsesWithIf(Call->getArgOperand(0), isTestForNull);
  }
  for (CallInst *Call : reverse(Marks)) {
    if (Call->use_empty()) {
      Call->eraseFromParent();
      Changed = true;
    }
  }
  return Changed;
}

static void count(IRBuilder<> &B, Mark Kind, Value *Pointer) {
  FunctionCallee Counter = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      Kind == Mark::Sign ? "__capac_count_signing"
                         : "__capac_count_authentication",
      B.getVoidTy(), Pointer->getType());
  B.CreateCall(Counter, Pointer);
}

void capacity::lowerMarks(Function &F) {
  for (CallInst *Call : marksIn(F)) {
    Mark Kind = *markOf(Call);
    IRBuilder<> B(Call);
    Value *Input = Call->getArgOperand(0);
    if (Count && Kind != Mark::RequireOwn)
      count(B, Kind, Input);
    // With side effects, so that the back end keeps it on its side of a gate.
    auto *Sequence = InlineAsm::get(
        Call->getFunctionType(), Sequences[unsigned(Kind)],
        Kind == Mark::Sign ? "=r,0,~{cc}" : "=r,0", /*hasSideEffects=*/true);
    Call->replaceAllUsesWith(B.CreateCall(Sequence, Input));
    Call->eraseFromParent();
  }
}
