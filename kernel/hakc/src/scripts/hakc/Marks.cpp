// SPDX-License-Identifier: GPL-2.0-only
#include "Marks.h"

using namespace llvm;
using namespace hakc;

static constexpr StringLiteral Loaded = "hakc.loaded.", Stored = "hakc.stored.";

bool hakc::holdsPointers(Type *T) {
  return T->isArrayTy() ? holdsPointers(T->getArrayElementType())
                        : T->isPointerTy();
}

static bool isAssembly(const Instruction &I, StringRef Start) {
  return assemblyOf(&I).getValueOr("").startswith(Start);
}

/// smp_store_release() and smp_load_acquire() are assembly.
static Use *storedBy(Instruction &I) {
  if (isa<StoreInst>(I))
    return &I.getOperandUse(0);
  return isAssembly(I, "stlr ") ? &I.getOperandUse(1) : nullptr;
}

static bool isInert(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? calleeOf(*Call) : nullptr;
  return isa<ICmpInst>(I) ||
         (Callee && Callee->getName().startswith("kasan_check_"));
}

bool hakc::collectAccesses(Value *Address,
                           SmallVectorImpl<Instruction *> &Accesses) {
  return all_of(Address->uses(), [&](Use &U) {
    if (isa<BitCastOperator>(U.getUser()) || isa<GEPOperator>(U.getUser()))
      return collectAccesses(U.getUser(), Accesses);
    auto *I = dyn_cast<Instruction>(U.getUser());
    if (!I || isInert(*I))
      return I != nullptr;
    Use *Written = storedBy(*I);
    if (Written == &U ||
        !(Written || isa<LoadInst>(I) || isAssembly(*I, "ldar ")))
      return false;
    // A poison value would not survive being stripped.
    auto *Fixed = Written ? dyn_cast<ConstantExpr>(Written->get()) : nullptr;
    if (Fixed && Fixed->getOpcode() == Instruction::IntToPtr)
      return false;
    Accesses.push_back(I);
    Type *T = Written ? Written->get()->getType() : I->getType();
    return T->isPointerTy() || T->isIntegerTy(64);
  });
}

Value *hakc::emitMark(IRBuilder<> &B, const Twine &Name, Value *Input) {
  Type *Bytes = B.getInt8PtrTy();
  FunctionCallee Mark = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      Name.str(), Bytes, Bytes);
  for (auto Kind :
       {Attribute::ReadNone, Attribute::NoUnwind, Attribute::WillReturn})
    cast<Function>(Mark.getCallee())->addFnAttr(Kind);
  Value *Call = B.CreateCall(Mark, B.CreateBitOrPointerCast(Input, Bytes));
  return B.CreateBitOrPointerCast(Call, Input->getType());
}

void hakc::wrapAccess(Instruction &Access, const Twine &Name) {
  if (Use *Written = storedBy(Access)) {
    IRBuilder<> B(&Access);
    Written->set(emitMark(B, Name, *Written));
    return;
  }
  SmallVector<Use *> Uses(make_pointer_range(Access.uses()));
  IRBuilder<> B(Access.getNextNode());
  Value *Marked = emitMark(B, Name, &Access);
  for (Use *U : Uses)
    U->set(Marked);
}

void hakc::markAccess(Instruction &Access, StringRef Place) {
  wrapAccess(Access, (storedBy(Access) ? Stored : Loaded) + Place);
}

static bool calls(const CallBase &Call, StringRef Start) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->getName().startswith(Start);
}

bool hakc::isMark(const CallBase &Call) { return calls(Call, "hakc."); }

bool hakc::isSigning(const CallBase &Call) { return calls(Call, Stored); }

Value *hakc::signedFormOf(Value *V) {
  auto *Call = dyn_cast<CallInst>(V);
  return Call && calls(*Call, Loaded) ? Call->getArgOperand(0) : nullptr;
}

static void replaceMarks(Function &Mark,
                         function_ref<Value *(CallInst &)> Replacement) {
  for (User *U : make_early_inc_range(Mark.users())) {
    auto &Call = *cast<CallInst>(U);
    Call.replaceAllUsesWith(Replacement(Call));
    Call.eraseFromParent();
  }
  Mark.eraseFromParent();
}

void hakc::dropMarks(Function &Mark) {
  replaceMarks(Mark, [](CallInst &Call) { return Call.getArgOperand(0); });
}

void hakc::dropExposedMarks(Unit &Module) {
  for (Function &Mark : make_early_inc_range(Module.M)) {
    StringRef Place = Mark.getName();
    bool IsLoad = Place.consume_front(Loaded);
    if (!IsLoad && !Place.consume_front(Stored))
      continue;
    bool IsExposed = Module.isNoted("exposed", Place);
    if (IsLoad)
      ++Module.Counts[IsExposed ? "places_exposed" : "places_signed"];
    if (IsExposed)
      dropMarks(Mark);
  }
}

void hakc::lowerMarks(Unit &Module) {
  for (Function &Mark : make_early_inc_range(Module.M)) {
    bool IsLoad = Mark.getName().startswith(Loaded);
    if (!IsLoad && !Mark.getName().startswith(Stored))
      continue;
    replaceMarks(Mark, [&](CallInst &Call) {
      IRBuilder<> B(&Call);
      Value *Input = Call.getArgOperand(0);
      if (isa<ConstantPointerNull>(Input))
        return Input;
      ++Module.Counts[IsLoad ? "pointer_loads_signed" : "signings"];
      Value *Result = IsLoad ? emitCall(B, "__hakc_inline_strip", {Input})
                             : emitCall(B, "__hakc_sign",
                                        {Input, Module.descriptorOf(Call)});
      return B.CreateIntToPtr(Result, Call.getType());
    });
  }
}
