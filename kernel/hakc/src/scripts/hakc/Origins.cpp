// SPDX-License-Identifier: GPL-2.0-only
#include "Origins.h"
#include "Annotations.h"

#include "llvm/Analysis/ValueTracking.h"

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

bool hakc::isPrivate(const Unit &Module, Value *Slot) {
  return all_of(Origins(Slot).All, [&](Value *Origin) {
    auto *Variable = dyn_cast<GlobalVariable>(Origin);
    return isa<AllocaInst>(Origin) ||
           (Variable && isColoured(Module, *Variable));
  });
}

void hakc::forEachUse(const Unit &Module, Value *Start,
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

/// The pointer and the distance, if \p Sum adds one to the other.
static Optional<std::pair<Value *, Value *>> splitSum(Value *Sum,
                                                      IRBuilder<> &B) {
  SmallVector<Value *> Terms;
  bool IsDifference = Operator::getOpcode(Sum) == Instruction::Sub;
  collectTerms(IsDifference ? cast<User>(Sum)->getOperand(0) : Sum, Terms);
  auto IsPointer = [](Value *Term) { return isa<PtrToIntOperator>(Term); };
  if (count_if(Terms, IsPointer) != 1 || (!IsDifference && Terms.size() == 1))
    return None;
  Value *Word = *find_if(Terms, IsPointer);
  return {{cast<User>(Word)->getOperand(0), B.CreateSub(Sum, Word)}};
}

void hakc::turnSumsIntoSteps(Unit &Module) {
  for (Function *F : Module.functions())
    for (Instruction &I : make_early_inc_range(instructions(*F))) {
      if (!isa<IntToPtrInst>(I) || Origins(&I).IsPerCPU)
        continue;
      IRBuilder<> B(&I);
      auto Parts = splitSum(I.getOperand(0), B);
      if (!Parts)
        continue;
      Value *Bytes = B.CreateBitCast(Parts->first, B.getInt8PtrTy());
      Value *Moved = B.CreateGEP(B.getInt8Ty(), Bytes, Parts->second);
      I.replaceAllUsesWith(B.CreateBitCast(Moved, I.getType()));
      I.eraseFromParent();
    }
}
