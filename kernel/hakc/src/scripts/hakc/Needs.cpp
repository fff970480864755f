// SPDX-License-Identifier: GPL-2.0-only
#include "Needs.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace hakc;

namespace {

/// Which arguments of a function are buffers, by a bit each, and which is their
/// length. One that frees has none, and only its object's start is checked.
struct Buffers {
  unsigned Arguments = 0;
  Optional<unsigned> Length;
};

} // namespace

static const StringMap<Buffers> KernelFunctions = {
    {"memcpy", {0b11, 2}},
    {"memmove", {0b11, 2}},
    {"memset", {0b1, 2}},
    {"memcmp", {0b11, 2}},
    {"bcmp", {0b11, 2}},
    {"kmemdup", {0b1, 1}},
    {"strncpy", {0b1, 2}},
    {"strlcpy", {0b1, 2}},
    {"strscpy", {0b1, 2}},
    {"__arch_copy_from_user", {0b1, 2}},
    {"_copy_from_user", {0b1, 2}},
    {"__arch_copy_to_user", {0b10, 2}},
    {"_copy_to_user", {0b10, 2}},
    {"_copy_from_iter", {0b1, 1}},
    {"_copy_from_iter_full", {0b1, 1}},
    {"_copy_to_iter", {0b1, 1}},
    {"put_cmsg", {0b10000, 3}},
    {"nla_memcpy", {0b1, 2}},
    {"nla_put", {0b1000, 2}},
    {"skb_copy_bits", {0b100, 3}},
    {"skb_store_bits", {0b100, 3}},
    {"kfree", {0b1, None}},
    {"kvfree", {0b1, None}},
    {"vfree", {0b1, None}},
    {"kfree_sensitive", {0b1, None}},
    {"krealloc", {0b1, None}},
    {"kvfree_call_rcu", {0b1, None}},
    {"kmem_cache_free", {0b10, None}},
    {"sock_kfree_s", {0b10, None}}};

/// A copy of a fixed size up to this is checked as a struct's members are.
static constexpr uint64_t LongestShortAccess = 64;

/// Reading the per-CPU offset pretends to read the stack, to stay in order.
static bool isStackPointer(Value *Address) {
  using namespace PatternMatch;
  return match(Address, m_IntToPtr(m_Intrinsic<Intrinsic::read_register>()));
}

static bool endsInFlexibleArray(Type *T) {
  while (T->isStructTy() && T->getStructNumElements())
    T = T->subtypes().back();
  return T->isArrayTy() && !T->getArrayNumElements();
}

Optional<uint64_t> hakc::sizeOfVariable(Value *Base, const DataLayout &Layout) {
  uint64_t Size = 0;
  if (auto *Local = dyn_cast<AllocaInst>(Base))
    Size =
        Local->getAllocationSizeInBits(Layout).getValueOr(TypeSize::Fixed(0)) /
        8;
  auto *Global = dyn_cast<GlobalVariable>(Base);
  if (Global && Global->getValueType()->isSized() &&
      !endsInFlexibleArray(Global->getValueType()))
    Size = Layout.getTypeAllocSize(Global->getValueType());
  return Size ? Optional<uint64_t>(Size) : None;
}

namespace {

class Finder {
  Unit &Module;
  const Clique &Self;
  const DataLayout &Layout;

  Constant *number(uint64_t Value) {
    return ConstantInt::get(Type::getInt64Ty(Module.M.getContext()), Value);
  }

  bool isWithinOpenVariable(Address Where, Value *Size) {
    auto *Global = dyn_cast<GlobalVariable>(Where.Anchor);
    const Clique *Holder = Global ? Module.cliqueOf(*Global) : nullptr;
    Optional<uint64_t> Limit = sizeOfVariable(Where.Anchor, Layout);
    auto *Length = dyn_cast<ConstantInt>(Size);
    return Limit && Length && Where.Offset >= 0 &&
           Where.Offset + Length->getZExtValue() <= *Limit &&
           (!Holder || Self.mayAccess(*Holder));
  }

  void access(Instruction &I, Value *Pointer, Value *Size,
              bool MayBeInvalid = false) {
    Address Where = anchored(Pointer, Layout);
    auto *Length = dyn_cast<ConstantInt>(Size);
    bool IsShort = !MayBeInvalid && Length && !Length->isZero() &&
                   Length->getZExtValue() <= LongestShortAccess;
    ++Module.Counts["accesses"];
    if (IsUnchecked)
      ++Module.Counts["accesses_exempt_by_policy"];
    else if (isWithinOpenVariable(Where, Size) || isStackPointer(Where.Anchor))
      ++Module.Counts["accesses_exempt_within_variable"];
    else if (IsShort && signedFormOf(Where.Anchor))
      ++Module.Counts["accesses_checked_by_signature"];
    else
      Found.push_back({IsShort ? Need::Access : Need::Range, Where, Size, &I});
  }

  void access(Instruction &I, Value *Pointer, Type *T) {
    access(I, Pointer, number(T->isSized() ? Layout.getTypeStoreSize(T) : 1));
  }

  void handOver(Instruction &I, Value *Passed) {
    if (!Passed->getType()->isPointerTy() || IsUnchecked)
      return;
    Address Where = anchored(Passed, Layout);
    if (!isa<Constant>(Passed) && isDerived(Where.Anchor, Layout))
      Found.push_back({Need::Handover, Where, number(0), &I});
  }

  /// A comparison, even with a dangling pointer, needs only the stripped value.
  void authenticateUses(Value *Loaded, Value *Form) {
    for (Use &U : Form->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      auto *Merge = dyn_cast<PHINode>(I);
      if (isa<BitCastInst>(I) || isa<GetElementPtrInst>(I))
        authenticateUses(Loaded, I);
      else if (!isa<ICmpInst>(I))
        Found.push_back(
            {Need::Signature,
             {Loaded, 0},
             nullptr,
             Merge ? Merge->getIncomingBlock(U)->getTerminator() : I});
    }
  }

  void visitAssembly(CallBase &Call) {
    for (Use &Operand : Call.args())
      if (Type *T =
              Call.getAttributes().getParamElementType(Operand.getOperandNo()))
        access(Call, Operand,
               T->isSingleValueType() ? T : Type::getInt8Ty(T->getContext()));
      else if (Operand->getType()->isPointerTy() && !isa<Constant>(Operand))
        ++Module.Counts["assembly_operands_unchecked"];
  }

  void visitCall(CallBase &Call) {
    if (Call.isInlineAsm())
      return visitAssembly(Call);
    if (signedFormOf(&Call))
      return authenticateUses(&Call, &Call);
    Function *Callee = calleeOf(Call);
    Buffers Known = KernelFunctions.lookup(isa<MemTransferInst>(Call) ? "memcpy"
                                           : isa<MemSetInst>(Call)    ? "memset"
                                           : Callee ? Callee->getName()
                                                    : "");
    for (Use &Argument : Call.args()) {
      if (Argument.getOperandNo() < 8 &&
          Known.Arguments >> Argument.getOperandNo() & 1)
        access(Call, Argument,
               Known.Length ? Call.getArgOperand(*Known.Length) : number(1),
               /*MayBeInvalid=*/!isa<IntrinsicInst>(Call));
      else if (!isa<IntrinsicInst>(Call))
        handOver(Call, Argument);
    }
  }

public:
  Needs Found;
  const bool IsUnchecked;

  Finder(Unit &Module, Function &F)
      : Module(Module), Self(*Module.cliqueOf(F)),
        Layout(Module.M.getDataLayout()),
        IsUnchecked(F.hasFnAttribute(UncheckedAttribute)) {}

  void visit(Instruction &I) {
    if (auto *Call = dyn_cast<CallBase>(&I))
      return visitCall(*Call);
    if (Value *Pointer = getLoadStorePointerOperand(&I))
      access(I, Pointer, getLoadStoreType(&I));
    if (isa<AtomicRMWInst>(I) || isa<AtomicCmpXchgInst>(I))
      access(I, I.getOperand(0), I.getOperand(1)->getType());
    if (isa<LoadInst>(I) && I.getType()->isPointerTy())
      ++Module.Counts["pointer_loads"];
    if ((isa<StoreInst>(I) || isa<ReturnInst>(I)) && I.getNumOperands())
      handOver(I, I.getOperand(0));
  }
};

} // namespace

Needs hakc::findNeeds(Unit &Module, Function &F) {
  Finder Search(Module, F);
  for (Instruction &I : instructions(F))
    Search.visit(I);
  return std::move(Search.Found);
}
