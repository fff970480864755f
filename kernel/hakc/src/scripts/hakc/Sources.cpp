// SPDX-License-Identifier: GPL-2.0-only
#include "Sources.h"
#include "Addresses.h"
#include "Annotations.h"
#include "Buffers.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace hakc;

static constexpr unsigned MostCallers = 6;

/// Whether \p Accepts what each call inside the compartment gives \p Parameter.
static bool isAlwaysGiven(const Unit &Module, Argument &Parameter,
                          function_ref<bool(Value *)> Accepts) {
  Function &F = *Parameter.getParent();
  return !F.hasPrefixData() && all_of(F.users(), [&](User *One) {
    auto *Call = dyn_cast<CallBase>(One);
    return Call && Module.innerCallee(*Call) == &F &&
           Accepts(Call->getArgOperand(Parameter.getArgNo()));
  });
}

static bool comesFromGate(const Unit &Module, Value *V, unsigned Depth = 0) {
  auto *Parameter = dyn_cast<Argument>(V);
  if (!Parameter || Parameter->getType()->isPointerTy() || Depth > MostCallers)
    return false;
  return Parameter->getParent()->hasFnAttribute(GateAttribute) ||
         isAlwaysGiven(Module, *Parameter, [&](Value *Given) {
           return isa<Constant>(Given) ||
                  comesFromGate(Module, Given, Depth + 1);
         });
}

bool hakc::isPartOfArgument(const Unit &Module, Value *Origin) {
  auto *Part = dyn_cast<ExtractValueInst>(Origin);
  return Part && comesFromGate(Module, Part->getAggregateOperand());
}

bool hakc::isNumberFromGate(const Unit &Module, Value *Pointer) {
  return all_of(Origins(Pointer).All, [&](Value *Origin) {
    return comesFromGate(Module, Origin) || isa<Constant>(Origin);
  });
}

static bool isIndexedData(const Unit &Module, Use &U) {
  auto *Store = dyn_cast<StoreInst>(U.getUser());
  return Store && U.getOperandNo() == Store->getPointerOperandIndex() &&
         !asPointer(Store->getValueOperand()) &&
         !isa<Constant>(Store->getValueOperand()) &&
         isDerived(U, Module.M.getDataLayout());
}

static bool isInitialiser(CallBase &Call) {
  auto *Copy = dyn_cast<MemTransferInst>(&Call);
  auto *From = Copy ? dyn_cast<GlobalVariable>(Copy->getSource()) : nullptr;
  return From && From->isConstant();
}

/// A fixed copy into a member with no pointers, such as an address, stays
/// there.
static bool fillsOnlyPlainMember(const Unit &Module, CallBase &Call, Use &U) {
  Value *Member = U.get();
  while (isa<BitCastOperator>(Member))
    Member = cast<User>(Member)->getOperand(0);
  Type *T = Member->getType()->getPointerElementType();
  const DataLayout &Layout = Module.M.getDataLayout();
  return !writesRaw(Call, U) && T->isSized() && !hasPointers(T) &&
         !isDerived(Member, Layout) &&
         cast<ConstantInt>(Call.getArgOperand(2))->getZExtValue() <=
             Layout.getTypeAllocSize(T);
}

/// One that is also filled with bytes may hold anything.
static bool isFilled(const Unit &Module, AllocaInst &Local) {
  bool IsGiven = false, HasBytes = false;
  forEachUse(Module, &Local, [&](Use &U) {
    auto *Call = dyn_cast<CallBase>(U.getUser());
    HasBytes |= isIndexedData(Module, U);
    if (!Call || Call->isInlineAsm() || isMark(*Call))
      return;
    if (buffersOf(*Call).has(U))
      HasBytes |= isFilledBy(*Call, U) && !isInitialiser(*Call) &&
                  !fillsOnlyPlainMember(Module, *Call, U);
    else
      IsGiven |= !isa<IntrinsicInst>(Call);
  });
  return IsGiven && !HasBytes;
}

static bool isInFilledLocal(const Unit &Module, Value *Address,
                            unsigned Depth) {
  return Depth <= MostCallers &&
         all_of(Origins(Address).All, [&](Value *Origin) {
           if (auto *Parameter = dyn_cast<Argument>(Origin))
             return !Parameter->getParent()->hasFnAttribute(HasGateAttribute) &&
                    !Parameter->getParent()->hasFnAttribute(GateAttribute) &&
                    isAlwaysGiven(Module, *Parameter, [&](Value *Given) {
                      return isInFilledLocal(Module, Given, Depth + 1);
                    });
           return isa<AllocaInst>(Origin) &&
                  isFilled(Module, *cast<AllocaInst>(Origin));
         });
}

bool hakc::isInFilledLocal(const Unit &Module, Value *Address) {
  return ::isInFilledLocal(Module, Address, 0);
}

static Value *fromKernel(const Unit &Module) {
  return ConstantInt::get(Type::getInt64Ty(Module.M.getContext()),
                          HAKC_FROM_KERNEL);
}

static Value *sourceOfLoad(const Unit &Module, Value *Slot) {
  // A number there, such as one that the kernel has parsed, is no pointer.
  if (isInFilledLocal(Module, Slot))
    return hasPointers(
               Slot->stripPointerCasts()->getType()->getPointerElementType())
               ? fromKernel(Module)
               : nullptr;
  return isPrivate(Module, Slot) ? nullptr : Slot;
}

static Value *sourceOfResult(const Unit &Module, CallBase &Call) {
  if (isCurrentTask(&Call) || annotationOf(&Call) == HandedPointer)
    return fromKernel(Module);
  // xchg() and smp_load_acquire() name their slot as an operand in memory.
  if (Call.isInlineAsm() && !AssemblyOperands(Call).Slots.empty())
    return sourceOfLoad(Module, *AssemblyOperands(Call).Slots.front());
  if (Call.isInlineAsm() || isa<IntrinsicInst>(Call) || isMark(Call) ||
      Module.innerCallee(Call) || isAdopted(Module, Call))
    return nullptr;
  return Call.getType()->isPointerTy() || isSharedAllocation(Call)
             ? fromKernel(Module)
             : nullptr;
}

Value *hakc::sourceOf(const Unit &Module, Value *Origin) {
  if (isPartOfArgument(Module, Origin))
    return fromKernel(Module);
  if (auto *Part = dyn_cast<ExtractValueInst>(Origin))
    Origin = Part->getAggregateOperand();
  if (auto *Load = dyn_cast<LoadInst>(Origin))
    return sourceOfLoad(Module, Load->getPointerOperand());
  if (auto *Call = dyn_cast<CallBase>(Origin))
    return sourceOfResult(Module, *Call);
  // A variadic function is its own gate.
  if (auto *Parameter = dyn_cast<Argument>(Origin))
    return Parameter->getType()->isPointerTy() &&
                   Parameter->getParent()->hasPrefixData()
               ? fromKernel(Module)
               : nullptr;
  auto *Symbol = dyn_cast<GlobalObject>(Origin);
  bool IsKernels =
      Symbol && (Symbol->isDeclaration() ||
                 (isPerCPUVariable(*Symbol) && !Module.cliqueOf(*Symbol)));
  return IsKernels ? fromKernel(Module) : nullptr;
}

static bool isWord(Value *V) {
  return V->getType()->isPointerTy() || V->getType()->isIntegerTy(64);
}

bool hakc::mayBeHanded(const Unit &Module, Value *Pointer) {
  return any_of(Origins(Pointer).All, [&](Value *Origin) {
    return isWord(Origin) && sourceOf(Module, Origin);
  });
}

bool hakc::isGenuine(const Unit &Module, Value *Pointer) {
  return all_of(Origins(Pointer).All, [&](Value *Origin) {
    if (auto *Call = dyn_cast<CallBase>(Origin))
      return annotationOf(Call) == UserPointer || isCurrentTask(Call) ||
             isSigning(*Call) || isAdopted(Module, *Call) ||
             (isa<IntrinsicInst>(Call) && Call->getType()->isPointerTy());
    return isa<AllocaInst>(Origin) || isa<Constant>(Origin) ||
           isa<SExtInst>(Origin) || isa<ZExtInst>(Origin);
  });
}
