// SPDX-License-Identifier: GPL-2.0-only
// The ways into a clique.
//
// A function that can be called from outside gets a gate, which takes its name
// and its address. The loader signs the gate in the words before it, so a
// pointer to a function stays one that the kernel can call and compare.
#include "Origins.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace hakc;

static constexpr StringLiteral IsNew = "__hakc_inline_is_new";
static constexpr StringLiteral IsCounting = "__hakc_inline_is_counting";

/// It is 0 for void and for char, either of which may stand for any length.
static uint32_t sizeBehind(Type *Pointer, const DataLayout &Layout) {
  Type *T = Pointer->getPointerElementType();
  return T->isSized() && !T->isIntegerTy(8) ? Layout.getTypeAllocSize(T) : 0;
}

static bool isDataPointer(Type *T) {
  return T->isPointerTy() && !T->getPointerElementType()->isFunctionTy();
}

/// Its struct hakc_shape.
static Constant *shapeOf(Unit &Module, Type *Pointer) {
  const DataLayout &Layout = Module.M.getDataLayout();
  std::vector<uint32_t> Words{sizeBehind(Pointer, Layout), 0};
  auto *Struct = dyn_cast<StructType>(Pointer->getPointerElementType());
  for (unsigned I = 0; Struct && I < Struct->getNumElements(); ++I) {
    if (!isDataPointer(Struct->getElementType(I)))
      continue;
    ++Words[1];
    Words.push_back(Layout.getStructLayout(Struct)->getElementOffset(I));
    Words.push_back(sizeBehind(Struct->getElementType(I), Layout));
  }
  auto *Shape = cast<GlobalVariable>(Module.makeConstant(
      ConstantDataArray::get(Module.M.getContext(), Words)));
  Shape->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  return Shape;
}

static void emitReturn(IRBuilder<> &B, Value *Result) {
  Result->getType()->isVoidTy() ? B.CreateRetVoid() : B.CreateRet(Result);
}

/// It passes on the arguments of \p Caller.
static CallInst *emitCallOf(IRBuilder<> &B, Function &Callee,
                            Function &Caller) {
  CallInst *Call = B.CreateCall(
      &Callee, SmallVector<Value *>(make_pointer_range(Caller.args())));
  Call->setCallingConv(Callee.getCallingConv());
  Call->setAttributes(
      Caller.getAttributes().removeFnAttributes(B.getContext()));
  return Call;
}

/// The parameters of \p Gate that its body goes on to use as pointers.
static SmallVector<Argument *> takenBy(const Unit &Module, Function &Gate,
                                       Function &Body) {
  SmallVector<Argument *> Found;
  for (auto [Outer, Inner] : zip(Gate.args(), Body.args()))
    if (Inner.getType()->isPointerTy() && isFollowed(Module, Inner))
      Found.push_back(&Outer);
  return Found;
}

static void emitTailCall(IRBuilder<> &B, Function &Callee) {
  Function &Caller = *B.GetInsertBlock()->getParent();
  CallInst *Call = emitCallOf(B, Callee, Caller);
  Call->setTailCallKind(CallInst::TCK_MustTail);
  emitReturn(B, Call);
}

/// Goes on in a new block, unless \p Word is not 0.
static void leaveIf(IRBuilder<> &B, Value *Word, BasicBlock *Other) {
  auto *Next =
      BasicBlock::Create(B.getContext(), "", Other->getParent(), Other);
  B.CreateCondBr(B.CreateIsNotNull(Word), Other, Next,
                 MDBuilder(B.getContext()).createBranchWeights(1, 2000));
  B.SetInsertPoint(Next);
}

static Value *emitIsNew(IRBuilder<> &B, const Unit &Module, Argument &One) {
  uint64_t Quick = Module.cliqueOf(*One.getParent())->quickColours();
  return emitCall(B, IsNew, {&One, B.getInt64(Quick)});
}

static void emitLending(IRBuilder<> &B, Unit &Module, Function &Slow,
                        Function &Body, Value *Loans, Value *Caller) {
  emitCall(B, "__hakc_enter",
           {Loans, Caller, Module.descriptorOf(*Module.cliqueOf(Slow))});
  for (Argument *One : takenBy(Module, Slow, Body))
    emitCall(B, "__hakc_borrow", {Loans, One, shapeOf(Module, One->getType())});
  Value *Result = emitCallOf(B, Body, Slow);
  emitCall(B, "__hakc_leave", {Loans});
  emitReturn(B, Result);
}

/// A gate's slow path, which is apart so that the fast one needs no frame.
static Function *makeSlowGate(Unit &Module, Function &Gate, Function &Body) {
  Function *Slow =
      Function::Create(Gate.getFunctionType(), GlobalValue::InternalLinkage,
                       Gate.getName() + ".taking", Module.M);
  Slow->setAttributes(Gate.getAttributes());
  Slow->setCallingConv(Gate.getCallingConv());
  Slow->setSection(Gate.getSection());
  IRBuilder<> B(BasicBlock::Create(Gate.getContext(), "", Slow));
  auto *Lending = BasicBlock::Create(Gate.getContext(), "", Slow);
  Value *Loans = B.CreateAlloca(
      ArrayType::get(B.getInt64Ty(), sizeof(hakc_loans) / sizeof(uint64_t)));
  Value *Caller =
      B.CreateIntrinsic(Intrinsic::returnaddress, {}, B.getInt32(0));
  leaveIf(B, emitCall(B, IsCounting, {}), Lending);
  for (Argument *One : takenBy(Module, *Slow, Body))
    leaveIf(B,
            emitCall(B, "__hakc_inline_accept",
                     {One, B.getInt64(Module.cliqueOf(Gate)->quickColours()),
                      Caller, Module.descriptorOf(*Module.cliqueOf(Gate))}),
            Lending);
  emitTailCall(B, Body);
  B.SetInsertPoint(Lending);
  emitLending(B, Module, *Slow, Body, Loans, Caller);
  return Slow;
}

static void fillGate(Unit &Module, Function &Gate, Function &Body) {
  Function *Slow = makeSlowGate(Module, Gate, Body);
  // Its return address never leaves its register.
  Gate.addFnAttr("sign-return-address", "non-leaf");
  IRBuilder<> B(BasicBlock::Create(Gate.getContext(), "", &Gate));
  auto *Other = BasicBlock::Create(Gate.getContext(), "", &Gate);
  SmallVector<Argument *> Taken = takenBy(Module, Gate, Body);
  leaveIf(B, emitCall(B, IsCounting, {}), Other);
  for (Argument *One : Taken)
    leaveIf(B, emitIsNew(B, Module, *One), Other);
  emitTailCall(B, Body);
  B.SetInsertPoint(Other);
  emitTailCall(B, *Slow);
}

/// The loader closes every tag load too, so a gate that always makes one has no
/// need to ask.
static void dropCountingTest(Function &Gate) {
  for (CallBase *Test : callsIn(Gate))
    if (calleeOf(*Test)->getName() == IsCounting) {
      Test->replaceAllUsesWith(ConstantInt::get(Test->getType(), 0));
      Test->eraseFromParent();
    }
}

void hakc::passWithColour(Unit &Module, Use &Operand) {
  auto &Call = *cast<CallInst>(Operand.getUser());
  Value *Quick = ConstantInt::get(Type::getInt64Ty(Call.getContext()),
                                  Module.cliqueOf(Call).quickColours());
  IRBuilder<> B(&Call);
  Call.getFunction()->removeParamAttr(Operand.getOperandNo(),
                                      Attribute::Returned);
  for (CallBase *Test : callsIn(*Call.getFunction())) {
    if (calleeOf(*Test)->getName() != IsNew ||
        cast<User>(Test->getArgOperand(0))->getOperand(0) != Operand.get())
      continue;
    // In the fast path, the gate's own test becomes the check.
    B.SetInsertPoint(Test);
    Value *Coloured = emitCall(B, "__hakc_inline_colour", {Operand});
    Test->replaceAllUsesWith(
        emitCall(B, "__hakc_inline_is_slow", {Coloured, Quick}));
    Operand.set(B.CreateIntToPtr(Coloured, Operand->getType()));
    Test->eraseFromParent();
    dropCountingTest(*Call.getFunction());
    return;
  }
  Value *None = B.getInt64(0);
  Value *Coloured = emitCall(
      B, "__hakc_inline_access",
      {Operand, None, Quick, None, None, None, Module.descriptorOf(Call)});
  Operand.set(B.CreateIntToPtr(Coloured, Operand->getType()));
}

static Function *declareGate(Unit &Module, Function &Body) {
  Function *Gate =
      Function::Create(Body.getFunctionType(), Body.getLinkage(), "", Module.M);
  Gate->copyAttributesFrom(&Body);
  for (auto Kind :
       {Attribute::ReadNone, Attribute::ReadOnly, Attribute::WriteOnly,
        Attribute::ArgMemOnly, Attribute::AlwaysInline})
    Gate->removeFnAttr(Kind);
  Gate->takeName(&Body);
  Body.setName(Gate->getName() + ".body");
  Body.setLinkage(GlobalValue::InternalLinkage);
  Body.replaceUsesWithIf(
      Gate, [](Use &U) { return !isa<BlockAddress>(U.getUser()); });
  Gate->addFnAttr(GateAttribute);
  return Gate;
}

/// Its struct hakc_prefix, with room for the signature.
static void addPrefix(Function &Gate) {
  IRBuilder<> B(Gate.getContext());
  Gate.setPrefixData(ConstantStruct::getAnon(
      {B.getInt64(0), B.getInt32(0), B.getInt32(typeOf(Gate))}));
  Gate.setAlignment(Align(8));
}

static bool isOnlyCalled(Value *Address) {
  return all_of(Address->uses(), [](Use &U) {
    auto *Call = dyn_cast<CallBase>(U.getUser());
    return Call ? Call->isCallee(&U)
                : isa<BlockAddress>(U.getUser()) ||
                      (isa<BitCastOperator>(U.getUser()) &&
                       isOnlyCalled(U.getUser()));
  });
}

void hakc::makeGates(Unit &Module) {
  std::vector<Function *> Functions = Module.functions();
  std::vector<std::pair<CallBase *, Function *>> Inner;
  SmallPtrSet<Function *, 8> CalledFromOutside;
  for (Function *F : Functions) {
    for (CallBase *Call : callsIn(*F)) {
      if (Function *Callee = Module.innerCallee(*Call)) {
        Inner.emplace_back(Call, Callee);
      } else if (!Call->isInlineAsm() && !isa<IntrinsicInst>(Call)) {
        // A gate knows its caller by the return address.
        cast<CallInst>(Call)->setTailCallKind(CallInst::TCK_NoTail);
        CalledFromOutside.insert(calleeOf(*Call));
      }
    }
  }

  std::vector<Constant *> Gates;
  std::vector<std::pair<Function *, Function *>> Unfilled;
  for (Function *F : Functions) {
    F->removeDeadConstantUsers();
    // Only the file that modpost writes refers to these two.
    bool IsForLoader =
        F->getName() == "init_module" || F->getName() == "cleanup_module";
    if (isOnlyCalled(F) && !CalledFromOutside.count(F) && !IsForLoader) {
      F->setLinkage(GlobalValue::InternalLinkage);
      continue;
    }
    // A gate could not pass on a variable list of arguments.
    Function *Gate = F->isVarArg() ? F : declareGate(Module, *F);
    if (Gate != F)
      Unfilled.emplace_back(Gate, F);
    F->addFnAttr(HasGateAttribute);
    addPrefix(*Gate);
    Gates.push_back(Gate);
  }
  for (auto [Call, Body] : Inner)
    Call->setCalledOperand(
        ConstantExpr::getBitCast(Body, Call->getCalledOperand()->getType()));
  // Which parameters a body follows is known only now that it calls other
  // bodies.
  for (auto [Gate, Body] : Unfilled)
    fillGate(Module, *Gate, *Body);
  Module.Counts["gates"] = Gates.size();
  addTable(Module, HAKC_GATES, Gates);
}
