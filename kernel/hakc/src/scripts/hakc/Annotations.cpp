// SPDX-License-Identifier: GPL-2.0-only
#include "Annotations.h"
#include "Marks.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace hakc;

static constexpr StringLiteral Prefix = "hakc.is.";

StringRef hakc::annotationOf(const Value *V) {
  const auto *Call = dyn_cast<CallInst>(V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->getName().startswith(Prefix) ? Callee->getName()
                                                        : "";
}

static void annotateAccesses(Value *Address, StringRef Name) {
  for (User *U : SmallVector<User *>(Address->users())) {
    if (isa<BitCastOperator>(U) || isa<GEPOperator>(U))
      annotateAccesses(U, Name);
    else if (getLoadStorePointerOperand(U) == Address &&
             getLoadStoreType(U)->isPointerTy())
      wrapAccess(*cast<Instruction>(U), Name);
  }
}

/// clang applies __user to the declaration, wherever in its type it stands.
static void annotate(Value *Address, Type *Declared, Value *Text) {
  StringRef Word;
  getConstantStringInfo(Text, Word);
  std::string Name = (Prefix + Word).str();
  if (!holdsPointers(Declared) ||
      (Name != UserPointer && Name != PerCPUPointer))
    return;
  while (Declared->isArrayTy())
    Declared = Declared->getArrayElementType();
  Type *Target = Declared->getPointerElementType();
  if (!Target->isFunctionTy() &&
      !(Name == UserPointer && Target->isPointerTy()))
    annotateAccesses(Address, Name);
}

static void readGlobalAnnotations(Module &M) {
  GlobalVariable *All = M.getNamedGlobal("llvm.global.annotations");
  if (!All)
    return;
  for (Value *Entry : All->getInitializer()->operands()) {
    auto *One = cast<User>(Entry);
    auto *Variable =
        dyn_cast<GlobalVariable>(One->getOperand(0)->stripPointerCasts());
    if (Variable && !isPerCPUVariable(*Variable))
      annotate(Variable, Variable->getValueType(), One->getOperand(1));
  }
  All->eraseFromParent();
  for (GlobalObject &Symbol : M.global_objects())
    Symbol.removeDeadConstantUsers();
}

/// A member's annotation is on its address, as a char *, which is cast back.
static Type *typeOfMember(IntrinsicInst &Call) {
  auto *Back =
      Call.hasOneUse() ? dyn_cast<BitCastInst>(Call.user_back()) : nullptr;
  return (Back ? Back->getType() : Call.getType())->getPointerElementType();
}

void hakc::readAnnotations(Unit &File) {
  readGlobalAnnotations(File.M);
  std::vector<IntrinsicInst *> Found;
  for (Function &F : File.M)
    for (CallBase *Call : callsIn(F))
      if (Call->getIntrinsicID() == Intrinsic::var_annotation ||
          Call->getIntrinsicID() == Intrinsic::ptr_annotation)
        Found.push_back(cast<IntrinsicInst>(Call));
  for (IntrinsicInst *Call : Found) {
    Value *Address = Call->getArgOperand(0), *Text = Call->getArgOperand(1);
    if (Call->getIntrinsicID() == Intrinsic::ptr_annotation) {
      annotate(Call, typeOfMember(*Call), Text);
      Call->replaceAllUsesWith(Address);
    } else if (auto *Local =
                   dyn_cast<AllocaInst>(Address->stripPointerCasts())) {
      annotate(Local, Local->getAllocatedType(), Text);
    }
    Call->eraseFromParent();
  }
}

static bool isSetByKernel(Unit &File, StringRef Tag) {
  bool IsListed = any_of(File.Cliques, [&](const Clique *One) {
    return contains(One->Parent->HandedIn, Tag);
  });
  if (IsListed)
    File.note("handed_in", Tag);
  return IsListed;
}

static bool isMemberSetByKernel(Unit &File, Value *Address) {
  for (; isa<BitCastOperator>(Address) || isa<GEPOperator>(Address);
       Address = cast<User>(Address)->getOperand(0))
    if (auto *Member = dyn_cast<GEPOperator>(Address))
      for (auto Step = gep_type_begin(Member); Step != gep_type_end(Member);
           ++Step)
        if (Step.isStruct() && isSetByKernel(File, tagOf(Step.getStructType())))
          return true;
  return false;
}

void hakc::annotateAccessors(Unit &File) {
  for (Function &F : File.M)
    for (Instruction *I :
         SmallVector<Instruction *>(make_pointer_range(instructions(F)))) {
      auto *Load = dyn_cast<LoadInst>(I);
      if (Load && Load->getType()->isPointerTy() &&
          isMemberSetByKernel(File, Load->getPointerOperand()))
        wrapAccess(*Load, HandedPointer);
      if (isa<PtrToIntInst>(I) && pointeeOf(I->getOperand(0)) == "page") {
        IRBuilder<> B(I);
        I->setOperand(0, emitMark(B, PagePointer, I->getOperand(0)));
      }
    }
}

void hakc::dropAnnotations(Unit &Module) {
  for (Function &Mark : make_early_inc_range(Module.M))
    if (Mark.getName().startswith(Prefix))
      dropMarks(Mark);
}
