// SPDX-License-Identifier: GPL-2.0-only
#include "Origins.h"
#include "Annotations.h"
#include "Buffers.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace hakc;

bool hakc::isCurrentTask(Value *Origin) {
  Optional<StringRef> Text = assemblyOf(Origin);
  return Text && *Text == "mrs $0, sp_el0";
}

static bool isCPUOffset(Value *V, unsigned Depth = 0) {
  if (Optional<StringRef> Text = assemblyOf(V))
    return Text->contains("tpidr_el1");
  if (auto *Load = dyn_cast<LoadInst>(V))
    return getUnderlyingObject(Load->getPointerOperand())->getName() ==
           "__per_cpu_offset";
  return isa<PHINode>(V) && Depth < 3 &&
         any_of(cast<PHINode>(V)->incoming_values(),
                [&](Value *Input) { return isCPUOffset(Input, Depth + 1); });
}

static void collectTerms(Value *V, SmallVectorImpl<Value *> &Terms) {
  if (Operator::getOpcode(V) != Instruction::Add)
    return Terms.push_back(V);
  for (Value *Term : cast<User>(V)->operands())
    collectTerms(Term, Terms);
}

/// The term of a sum that is a pointer, if that can be told.
static Value *pointerIn(Value *Sum, Path &Passed) {
  SmallVector<Value *> Terms, Others;
  collectTerms(Sum, Terms);
  for (Value *Term : Terms)
    if (isCPUOffset(Term))
      Passed.IsPerCPU = Passed.HasCPUOffset = true;
    else if (!isa<ConstantInt>(Term))
      Others.push_back(Term);
  for (Value *Term : Others)
    if (isa<PtrToIntOperator>(Term))
      return Term;
  return Others.size() == 1 ? Others.front() : nullptr;
}

static Value *stepBack(Value *V, Path &Passed) {
  StringRef Annotation = annotationOf(V);
  Passed.IsPerCPU |= Annotation == PerCPUPointer;
  if (Annotation == PerCPUPointer || Annotation == PagePointer)
    return cast<CallInst>(V)->getArgOperand(0);
  // OPTIMIZER_HIDE_VAR() is assembly with no text.
  if (assemblyOf(V) == StringRef("") && cast<CallBase>(V)->arg_size() == 1)
    return cast<CallBase>(V)->getArgOperand(0);
  auto *Step = dyn_cast<Operator>(V);
  switch (Step ? Step->getOpcode() : 0) {
  case Instruction::GetElementPtr:
  case Instruction::BitCast:
  case Instruction::Freeze:
  case Instruction::IntToPtr:
  case Instruction::PtrToInt:
    return Step->getOperand(0);
  case Instruction::And: // Flags in the low bits, or an alignment.
  case Instruction::Or:
    return isa<ConstantInt>(Step->getOperand(1)) ? Step->getOperand(0)
                                                 : nullptr;
  case Instruction::Sub:
    return isa<PtrToIntOperator>(Step->getOperand(1)) ? nullptr
                                                      : Step->getOperand(0);
  case Instruction::Add:
    return pointerIn(Step, Passed);
  default:
    return nullptr;
  }
}

Value *hakc::stripSteps(Value *V, Path &Passed) {
  while (Value *Earlier = stepBack(V, Passed))
    V = Earlier;
  auto *Variable = dyn_cast<GlobalVariable>(V);
  Passed.IsPerCPU |=
      Variable ? isPerCPUVariable(*Variable) : isPerCPUAllocation(V);
  return V;
}

Origins::Origins(Value *Pointer) {
  SmallSetVector<Value *, 8> Seen;
  Seen.insert(stripSteps(Pointer, *this));
  for (size_t I = 0; I < Seen.size(); ++I) {
    Value *One = Seen[I];
    if (!isa<PHINode>(One) && !isa<SelectInst>(One)) {
      All.insert(One);
      continue;
    }
    for (Value *Input : cast<User>(One)->operands())
      if (Input->getType() == One->getType())
        Seen.insert(stripSteps(Input, *this));
  }
}

/// Calls \p Visit with each use of \p Start that is no mere step, in its own
/// function and in those of the compartment that it is passed to.
static void forEachUse(const Unit &Module, Value *Start,
                       function_ref<void(Use &)> Visit) {
  SmallSetVector<Value *, 16> Forms;
  Forms.insert(Start);
  for (size_t I = 0; I < Forms.size(); ++I)
    for (Use &U : Forms[I]->uses()) {
      User *Next = U.getUser();
      auto *Call = dyn_cast<CallBase>(Next);
      Function *Callee = Call ? Module.innerCallee(*Call) : nullptr;
      Path Ignored;
      if (isa<PHINode>(Next) || isa<SelectInst>(Next) ||
          stepBack(Next, Ignored) == U.get())
        Forms.insert(Next);
      else if (Callee && U.getOperandNo() < Callee->arg_size())
        Forms.insert(Callee->getArg(U.getOperandNo()));
      else
        Visit(U);
    }
}

bool hakc::isFollowed(const Unit &Module, Value &Pointer) {
  bool IsFollowed = false;
  forEachUse(Module, &Pointer, [&](Use &U) {
    User *Next = U.getUser();
    bool IsNumber =
        isa<ICmpInst>(Next) || isa<TruncInst>(Next) ||
        (isa<BinaryOperator>(Next) && pointeeOf(&Pointer) != "page");
    IsFollowed |= !IsNumber && annotationOf(Next) != UserPointer;
  });
  return IsFollowed;
}

/// One that is also filled with bytes may hold anything.
static bool isFilled(const Unit &Module, AllocaInst &Local) {
  bool IsGiven = false, HasBytes = false;
  forEachUse(Module, &Local, [&](Use &U) {
    auto *Call = dyn_cast<CallBase>(U.getUser());
    if (!Call || Call->isInlineAsm() || isMark(*Call))
      return;
    if (buffersOf(*Call).has(U))
      HasBytes |= writesRaw(*Call, U);
    else
      IsGiven |= !isa<IntrinsicInst>(Call);
  });
  return IsGiven && !HasBytes;
}

bool hakc::isInFilledLocal(const Unit &Module, Value *Address) {
  return all_of(Origins(Address).All, [&](Value *Origin) {
    return isa<AllocaInst>(Origin) &&
           isFilled(Module, *cast<AllocaInst>(Origin));
  });
}

static Value *fromKernel(const Unit &Module) {
  return ConstantInt::get(Type::getInt64Ty(Module.M.getContext()),
                          HAKC_FROM_KERNEL);
}

static Value *sourceOfLoad(const Unit &Module, Value *Slot) {
  if (isInFilledLocal(Module, Slot))
    return fromKernel(Module);
  bool IsOwn = all_of(Origins(Slot).All, [&](Value *Origin) {
    auto *Variable = dyn_cast<GlobalVariable>(Origin);
    return isa<AllocaInst>(Origin) ||
           (Variable && isColoured(Module, *Variable));
  });
  return IsOwn ? nullptr : Slot;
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
    // A cast to a pointer of a process, as of ioctl()'s argument, leaves no
    // sign.
    if (isa<Argument>(Origin))
      return Origin->getType()->isIntegerTy();
    if (auto *Call = dyn_cast<CallBase>(Origin))
      return annotationOf(Call) == UserPointer || isCurrentTask(Call) ||
             isSigning(*Call) || isAdopted(Module, *Call) ||
             (isa<IntrinsicInst>(Call) && Call->getType()->isPointerTy());
    return isa<AllocaInst>(Origin) || isa<Constant>(Origin) ||
           isa<SExtInst>(Origin) || isa<ZExtInst>(Origin);
  });
}
