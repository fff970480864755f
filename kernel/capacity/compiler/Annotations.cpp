// SPDX-License-Identifier: MIT
// Reads the annotations of capacity.h, and removes them from the module.
#include "Capacity.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace capacity;

static constexpr StringLiteral Private = "capacity.private";
static constexpr StringLiteral Raw = "capacity.raw";

static StringRef textOf(const Value *Annotation) {
  StringRef Text;
  getConstantStringInfo(Annotation, Text);
  return Text;
}

static void collectAccesses(Value *Address,
                            SmallPtrSetImpl<Instruction *> &Accesses) {
  for (User *U : Address->users()) {
    if (getLoadStorePointerOperand(U) == Address)
      Accesses.insert(cast<Instruction>(U));
    else if (isa<BitCastOperator>(U) || isa<GEPOperator>(U))
      collectAccesses(U, Accesses);
  }
}

static void annotateFunction(Function &F, StringRef Text) {
  if (Text == PrivateFrame) {
    F.addFnAttr(PrivateFrame);
    F.removeFnAttr(Attribute::AlwaysInline);
    F.addFnAttr(Attribute::NoInline);
  } else if (Text == UncheckedCalls) {
    // On each call, where inlining keeps it.
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        Call->addFnAttr(Attribute::get(F.getContext(), UncheckedCalls));
  }
}

static void takeGlobalAnnotations(Module &M, Annotations &Found) {
  GlobalVariable *List = M.getNamedGlobal("llvm.global.annotations");
  if (!List)
    return;
  for (Value *Item : List->getInitializer()->operands()) {
    auto *Entry = cast<ConstantStruct>(Item);
    Value *Subject = Entry->getOperand(0)->stripPointerCasts();
    StringRef Text = textOf(Entry->getOperand(1));
    if (auto *F = dyn_cast<Function>(Subject))
      annotateFunction(*F, Text);
    else if (Text == Private || Text == Raw)
      collectAccesses(Subject, Text == Raw ? Found.Raw : Found.Private);
  }
  List->eraseFromParent();
}

/// A variable's annotation stands beside its address, and a member's returns it.
static void takeAnnotation(IntrinsicInst &Call, Annotations &Found) {
  StringRef Text = textOf(Call.getArgOperand(1));
  if (Text != Private && Text != Raw)
    return;
  auto &Accesses = Text == Raw ? Found.Raw : Found.Private;
  Value *Address = Call.getArgOperand(0);
  if (Call.getIntrinsicID() == Intrinsic::var_annotation) {
    collectAccesses(Address->stripPointerCasts(), Accesses);
  } else {
    collectAccesses(&Call, Accesses);
    Call.replaceAllUsesWith(Address);
  }
  Call.eraseFromParent();
}

Annotations capacity::takeAnnotations(Module &M) {
  Annotations Found;
  takeGlobalAnnotations(M, Found);
  for (Function &F : M)
    if (F.getIntrinsicID() == Intrinsic::var_annotation ||
        F.getIntrinsicID() == Intrinsic::ptr_annotation)
      for (User *Call : make_early_inc_range(F.users()))
        takeAnnotation(*cast<IntrinsicInst>(Call), Found);
  return Found;
}
