// SPDX-License-Identifier: GPL-2.0-only
// A pointer in a clique's memory that is not signed can still be vouched for.
// Each store notes the place in a granted object that it points to, and a load
// may lead only to such a place. So a forged one cannot aim inside an object.
#include "KeptPointers.h"
#include "Addresses.h"
#include "Annotations.h"
#include "Sources.h"

using namespace llvm;
using namespace hakc;

static bool isInOwnVariable(const Unit &Module, Value *Slot) {
  return all_of(Origins(Slot).All, [&](Value *Origin) {
    auto *Variable = dyn_cast<GlobalVariable>(Origin);
    return Variable && isColoured(Module, *Variable);
  });
}

static bool isInFixedPlace(Value *Slot) {
  return all_of(Origins(Slot).All, [](Value *Origin) {
    auto *Variable = dyn_cast<GlobalVariable>(Origin);
    return isa<AllocaInst>(Origin) || isCurrentTask(Origin) ||
           (Variable && !isPerCPUVariable(*Variable) &&
            (Variable->isConstant() || Variable->isDeclaration()));
  });
}

static bool isDataPointer(Value *V) {
  return V->getType()->isPointerTy() &&
         !V->getType()->getPointerElementType()->isFunctionTy();
}

/// Whether \p V goes straight into such a mark.
static bool goesTo(Value *V, function_ref<bool(CallBase &)> IsWanted) {
  return any_of(V->users(), [&](User *Next) {
    auto *Call = dyn_cast<CallBase>(Next);
    return Call ? IsWanted(*Call)
                : isa<CastInst>(Next) && goesTo(Next, IsWanted);
  });
}

/// A pointer may be kept as a number, with flags in its low bits.
static bool isUsedAsPointer(Instruction &Loaded) {
  if (!Loaded.getType()->isIntegerTy(64))
    return isDataPointer(&Loaded);
  for (User *Next : Loaded.users()) {
    if (isa<IntToPtrInst>(Next) && isDataPointer(Next))
      return true;
    if (Operator::getOpcode(Next) == Instruction::And &&
        isa<ConstantInt>(Next->getOperand(1)) &&
        any_of(Next->users(),
               [](User *Last) { return isa<IntToPtrInst>(Last); }))
      return true;
  }
  return false;
}

void KeptPointers::addLoad(LoadInst &Load) {
  bool IsVouchedFor = goesTo(&Load, [](CallBase &Mark) {
    return signedFormOf(&Mark) || annotationOf(&Mark) == HandedPointer;
  });
  bool IsPerCPU = goesTo(&Load, [](CallBase &Mark) {
    return annotationOf(&Mark) == PerCPUPointer;
  });
  Use &Slot = Load.getOperandUse(0);
  if (isUsedAsPointer(Load) && !IsVouchedFor && !isInFixedPlace(Slot) &&
      isFollowed(Module, Load))
    All.push_back({&Slot, &Load, IsPerCPU, isInOwnVariable(Module, Slot)});
}

void KeptPointers::addStore(Use &Slot, Value *Stored) {
  Value *Pointer = asPointer(Stored);
  if (!Pointer || !isDataPointer(Pointer) || isInFixedPlace(Slot))
    return;
  Origins Found(Pointer);
  bool MayBeGranted = any_of(Found.All, [&](Value *Origin) {
    auto *Call = dyn_cast<CallBase>(Origin);
    if (isa<Constant>(Origin) || isa<AllocaInst>(Origin))
      return sourceOf(Module, Origin) != nullptr;
    return !Call || !(isSigning(*Call) || annotationOf(Call) == UserPointer);
  });
  if (MayBeGranted)
    All.push_back({&Slot, Pointer, Found.isPerCPUOffset(),
                   isInOwnVariable(Module, Slot)});
}

KeptPointers::KeptPointers(Unit &Module, Function &F) : Module(Module) {
  for (Instruction &I : instructions(F)) {
    if (auto *Load = dyn_cast<LoadInst>(&I);
        Load && !F.hasFnAttribute(UncheckedAttribute))
      addLoad(*Load);
    if (isa<StoreInst>(I))
      addStore(I.getOperandUse(1), I.getOperand(0));
    if (!assemblyOf(&I))
      continue;
    AssemblyOperands Operands(cast<CallBase>(I));
    if (Operands.Writes)
      for (Use *Stored : Operands.Values)
        addStore(*Operands.Slots.front(), *Stored);
  }
}

/// The last link of such a chain is odd. It names the chain, and is not
/// followed.
static Value *unlessEndOfChain(IRBuilder<> &B, Value *Pointer) {
  StringRef Tag = pointeeOf(Pointer);
  if (Tag != "rhash_head" && Tag != "hlist_nulls_node")
    return Pointer;
  Value *IsOdd =
      B.CreateTrunc(B.CreatePtrToInt(Pointer, B.getInt64Ty()), B.getInt1Ty());
  return B.CreateSelect(IsOdd, Constant::getNullValue(Pointer->getType()),
                        Pointer);
}

void KeptPointers::emit() {
  for (const Kept &One : All) {
    auto *Access = cast<Instruction>(One.Slot->getUser());
    const Clique &Self = Module.cliqueOf(*Access);
    bool IsLoad = isa<LoadInst>(Access);
    IRBuilder<> B(IsLoad ? Access->getNextNode() : Access);
    uint64_t Colours = Self.accessToken() & HAKC_COLOUR_BITS;
    // A store with no colour to go by may still be to a clique's memory.
    if (!IsLoad || One.IsInOwnVariable)
      Colours |= 1U << HAKC_KERNEL_COLOUR;
    Module.Counts["pointer_loads_vouched_for"] += IsLoad;
    emitCall(B, IsLoad ? "__hakc_inline_check_kept" : "__hakc_inline_keep",
             {One.IsInOwnVariable
                  ? B.getInt64(-1)
                  : anchored(*One.Slot, Module.M.getDataLayout()).Anchor,
              B.getInt64(Colours), unlessEndOfChain(B, One.Pointer),
              B.getInt64(One.IsPerCPU), B.getInt64(Self.quickColours()),
              B.getInt64(Self.harmlessColours()), Module.descriptorOf(Self)});
  }
}
