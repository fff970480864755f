// SPDX-License-Identifier: GPL-2.0-only
#include "Needs.h"
#include "Annotations.h"
#include "Buffers.h"
#include "Sources.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace hakc;

/// A copy of a fixed size up to this is checked as a struct's members are.
static constexpr uint64_t LongestShortAccess = 128;

/// Reading the per-CPU offset pretends to read the stack, to stay in order.
static bool isStackPointer(Value *Address) {
  return match(Address, m_IntToPtr(m_Intrinsic<Intrinsic::read_register>()));
}

static bool isTask(Value *Anchor) {
  Value *Word;
  return match(Anchor, m_IntToPtr(m_Value(Word))) && isCurrentTask(Word);
}

/// A forged pointer could change a task's rights, were these ever granted.
static unsigned privacyOf(Value *Anchor) {
  StringRef Tag = pointeeOf(Anchor);
  return Tag == "cred" || Tag == "task_struct" ? HAKC_ONLY_NOW : 0;
}

namespace {

/// Where a pointer goes.
enum Destination {
  Inside,  ///< A function of the compartment, which will check it.
  Local,   ///< A variable that only the compartment reads.
  Memory,  ///< Anywhere else that it is stored.
  Outside, ///< Any other function.
};

class Finder {
  Unit &Module;
  const Clique &Self;
  const DataLayout &Layout;
  const bool IsUnchecked;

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

  /// It returns the need, if there is one.
  Need *access(Use &Pointer, Value *Size, bool MayBeInvalid = false) {
    Address Where = anchored(Pointer, Layout);
    auto *Length = dyn_cast<ConstantInt>(Size);
    bool IsShort = !MayBeInvalid && Length && !Length->isZero() &&
                   Length->getZExtValue() <= LongestShortAccess;
    ++Module.Counts["accesses"];
    if (IsUnchecked) {
      ++Module.Counts["accesses_exempt_by_policy"];
      return nullptr;
    }
    if (isWithinOpenVariable(Where, Size) || isStackPointer(Where.Anchor) ||
        (Length && isTask(Where.Anchor))) {
      ++Module.Counts["accesses_exempt_within_variable"];
      return nullptr;
    }
    Found.push_back({IsShort ? Need::Access : Need::Range, Where, Size,
                     cast<Instruction>(Pointer.getUser()),
                     privacyOf(Where.Anchor)});
    if (IsShort)
      Found.back().Uses.push_back({&Pointer, Where.Offset});
    else // An empty range may lie at the end of its buffer.
      Found.back().How |= HAKC_MAY_END;
    return &Found.back();
  }

  Need *access(Use &Pointer, Type *T) {
    return access(Pointer,
                  number(T->isSized() ? Layout.getTypeStoreSize(T) : 1));
  }

  /// An index can aim a write of plain data at one of the kernel's pointers.
  void noteWrite(Need *Made, bool IsRaw = false) {
    if (!Made || !(IsRaw || isDerived(Made->Where.Anchor, Layout)))
      return;
    if (Made->Kind == Need::Range)
      Made->How |= HAKC_RAW_WRITE;
    else
      Made->Uses.back().RawSize = cast<ConstantInt>(Made->Size)->getZExtValue();
  }

  void handOver(Instruction &I, Value *Passed, Destination To) {
    Passed = asPointer(Passed);
    if (!Passed || (IsUnchecked && !mayBeHanded(Module, Passed)))
      return;
    Address Where = anchoredInType(Passed, Layout);
    bool IsStruct = Passed->getType()->getPointerElementType()->isStructTy();
    bool Leaves = To >= Memory;
    unsigned How = To == Outside ? privacyOf(Where.Anchor) : 0;
    bool IsStep = isa<GEPOperator>(Where.Anchor) && Leaves;
    bool IsMoved = !isa<Constant>(Passed) &&
                   !Origins(Passed).isPerCPUOffset() &&
                   (IsStep || isDerived(Where.Anchor, Layout));
    if (!IsStruct || (IsMoved && To != Outside))
      How |= HAKC_MAY_END;
    // It leaves with no colour, so nothing else holds a member to its object.
    if (Leaves && Where.Offset >= int64_t(HAKC_GRANULE))
      Where = {Passed, 0};

    bool IsExempt = IsUnchecked || isFromProcess(Passed) ||
                    (To == Outside && isNumberFromGate(Module, Passed));
    if (IsMoved && !IsExempt)
      Found.push_back({Need::Handover, Where, number(0), &I, How});
    else if (Leaves && !IsExempt && !isGenuine(Module, Passed))
      Found.push_back({Need::Pass, Where, nullptr, &I, How});
    else if (To != Outside && mayBeHanded(Module, Passed))
      Found.push_back({Need::Receive, anchored(Passed, Layout), nullptr, &I});
  }

  static bool isFromProcess(Value *Pointer) {
    return all_of(Origins(Pointer).All, [](Value *Origin) {
      return annotationOf(Origin) == UserPointer;
    });
  }

  void store(Instruction &I, Value *Stored, Value *Slot) {
    if (!asPointer(Stored))
      return;
    bool IsLocal = all_of(Origins(Slot).All, [](Value *Origin) {
      return isa<AllocaInst>(Origin);
    });
    // A task puts itself on a wait queue, and only the kernel follows that.
    if (IsLocal && isTask(asPointer(Stored)->stripPointerCasts()))
      return;
    handOver(I, Stored,
             IsLocal && !isInFilledLocal(Module, Slot) ? Local : Memory);
  }

  static bool isPlainData(Value *Stored, Value *Slot) {
    return !asPointer(Stored) && !match(Stored, m_Zero()) &&
           !Slot->stripPointerCasts()
                ->getType()
                ->getPointerElementType()
                ->isPointerTy();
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
    auto [Slots, Values, Writes] = AssemblyOperands(Call);
    for (Use *Slot : Slots) {
      Type *T = Call.getAttributes().getParamElementType(Slot->getOperandNo());
      Need *Made = access(
          *Slot, T->isSingleValueType() ? T : Type::getInt8Ty(T->getContext()));
      if (Writes &&
          all_of(Values, [&](Use *V) { return isPlainData(*V, *Slot); }))
        noteWrite(Made);
    }
    for (Use *Operand : Values)
      if (Writes)
        store(Call, *Operand, *Slots.front());
      else if ((*Operand)->getType()->isPointerTy() && !isa<Constant>(Operand))
        ++Module.Counts["assembly_operands_unchecked"];
  }

  void visitMark(CallBase &Mark) {
    if (signedFormOf(&Mark))
      authenticateUses(&Mark, &Mark);
    else if (isSigning(Mark))
      handOver(Mark, Mark.getArgOperand(0)->stripPointerCasts(), Memory);
    else if (annotationOf(&Mark) == PagePointer)
      handOver(Mark, Mark.getArgOperand(0), Local);
  }

  void visitCall(CallBase &Call) {
    if (Call.isInlineAsm())
      return visitAssembly(Call);
    if (isMark(Call))
      return visitMark(Call);
    Function *Callee = calleeOf(Call), *Inner = Module.innerCallee(Call);
    // The loader checks a direct call to another module.
    if (!Inner && (!Callee || Module.cliqueOf(*Callee)))
      Found.push_back(
          {Need::Call, {Call.getCalledOperand(), 0}, nullptr, &Call});
    Buffers Known = Inner ? Buffers() : buffersOf(Call);
    for (Use &Argument : Call.args()) {
      if (Known.has(Argument)) {
        Value *Size =
            Known.Length ? Call.getArgOperand(*Known.Length) : number(1);
        Need *Made = access(Argument, Size, !isa<IntrinsicInst>(Call));
        if (isFilledBy(Call, Argument))
          noteWrite(Made, writesRaw(Call, Argument));
      } else if (isa<IntrinsicInst>(Call) ||
                 !Argument->getType()->isPointerTy()) {
        continue;
      } else if (!Inner || Inner->isVarArg()) {
        handOver(Call, Argument, Outside);
      } else if (isFollowed(Module, *Inner->getArg(Argument.getOperandNo()))) {
        handOver(Call, Argument, Inside);
      }
    }
  }

public:
  Needs Found;

  Finder(Unit &Module, Function &F)
      : Module(Module), Self(*Module.cliqueOf(F)),
        Layout(Module.M.getDataLayout()),
        IsUnchecked(F.hasFnAttribute(UncheckedAttribute)) {}

  void visit(Instruction &I) {
    if (auto *Call = dyn_cast<CallBase>(&I)) {
      visitCall(*Call);
    } else if (isa<LoadInst>(I)) {
      access(I.getOperandUse(0), I.getType());
      Module.Counts["pointer_loads"] += I.getType()->isPointerTy();
    } else if (isa<StoreInst>(I) || isa<AtomicRMWInst>(I) ||
               isa<AtomicCmpXchgInst>(I)) {
      bool IsStore = isa<StoreInst>(I);
      Use &Slot = I.getOperandUse(IsStore);
      Value *Stored = I.getOperand(IsStore ? 0 : I.getNumOperands() - 1);
      Need *Made = access(Slot, Stored->getType());
      if (isPlainData(Stored, Slot))
        noteWrite(Made);
      store(I, Stored, Slot);
    } else if (isa<ReturnInst>(I) && I.getNumOperands() &&
               I.getOperand(0)->getType()->isPointerTy()) {
      bool HasGate = I.getFunction()->hasFnAttribute(HasGateAttribute);
      handOver(I, I.getOperand(0), HasGate ? Memory : Inside);
    }
  }
};

} // namespace

Needs hakc::findNeeds(Unit &Module, Function &F) {
  Finder Search(Module, F);
  if (!F.hasFnAttribute(GateAttribute))
    for (Instruction &I : instructions(F))
      Search.visit(I);
  return std::move(Search.Found);
}
