// SPDX-License-Identifier: GPL-2.0-only
#include "Needs.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace hakc;

/// The kernel's functions that take a length third, and a bit for each buffer.
static const StringMap<unsigned> Buffers = {{"memcpy", 3},
                                            {"memmove", 3},
                                            {"memset", 1},
                                            {"memcmp", 3},
                                            {"bcmp", 3},
                                            {"__arch_copy_from_user", 1},
                                            {"_copy_from_user", 1},
                                            {"__arch_copy_to_user", 2},
                                            {"_copy_to_user", 2}};

/// And the argument that each frees.
static const StringMap<unsigned> Releases = {
    {"kfree", 0},           {"kvfree", 0},   {"vfree", 0},
    {"kfree_sensitive", 0}, {"krealloc", 0}, {"kmem_cache_free", 1}};

Optional<uint64_t> hakc::sizeOfVariable(Value *Base, const DataLayout &Layout) {
  uint64_t Size = 0;
  if (auto *Local = dyn_cast<AllocaInst>(Base))
    Size =
        Local->getAllocationSizeInBits(Layout).getValueOr(TypeSize::Fixed(0)) /
        8;
  auto *Global = dyn_cast<GlobalVariable>(Base);
  if (Global && Global->getValueType()->isSized())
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

  void access(Instruction &I, Value *Pointer, Value *Size) {
    Address Where = anchored(Pointer, Layout);
    auto *Length = dyn_cast<ConstantInt>(Size);
    bool IsShort = Length && !Length->isZero() && Length->getZExtValue() <= 16;
    ++Module.Counts["accesses"];
    if (IsUnchecked)
      ++Module.Counts["accesses_exempt_by_policy"];
    else if (isWithinOpenVariable(Where, Size))
      ++Module.Counts["accesses_exempt_within_variable"];
    else if (IsShort && signedFormOf(Where.Anchor))
      ++Module.Counts["accesses_checked_by_signature"];
    else
      Found.push_back({IsShort ? Need::Access : Need::Range, Where, Size, &I});
  }

  void access(Instruction &I, Value *Pointer, Type *T) {
    access(I, Pointer, number(T->isSized() ? Layout.getTypeStoreSize(T) : 1));
  }

  void handOver(Instruction &I, Value *Passed, bool EvenIfPlain = false) {
    if (!Passed->getType()->isPointerTy() || IsUnchecked)
      return;
    Address Where = anchored(Passed, Layout);
    if (!isa<Constant>(Passed) &&
        (EvenIfPlain || isDerived(Where.Anchor, Layout)))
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
    Function *Callee = calleeOf(Call);
    StringRef Name = Callee ? Callee->getName() : "";
    unsigned Ranges = isa<MemTransferInst>(Call) ? 3
                      : isa<MemSetInst>(Call)    ? 1
                                                 : Buffers.lookup(Name);
    if (Call.isInlineAsm())
      return visitAssembly(Call);
    if (signedFormOf(&Call))
      return authenticateUses(&Call, &Call);
    for (Use &Argument : Call.args()) {
      unsigned Index = Argument.getOperandNo();
      if (Index < 2 && Ranges >> Index & 1)
        access(Call, Argument, Call.getArgOperand(2));
      else if (!isa<IntrinsicInst>(Call))
        handOver(Call, Argument,
                 Releases.count(Name) && Releases.lookup(Name) == Index);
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
