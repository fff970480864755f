// SPDX-License-Identifier: GPL-2.0-only
// The ways into a clique, and the checks of calls that leave one.
//
// A function that can be called from outside gets a gate, which takes its name
// and its address. The loader signs the gate in the word before it, so a
// pointer to a function stays one that the kernel can call and compare.
#include "Hakc.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace hakc;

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

static CallInst *emitCallOf(IRBuilder<> &B, Function &Callee,
                            ArrayRef<Value *> Arguments) {
  CallInst *Call = B.CreateCall(&Callee, Arguments);
  Call->setCallingConv(Callee.getCallingConv());
  return Call;
}

/// A gate's slow path, which is apart so that the fast one needs little stack.
/// It takes the caller's address after the body's own arguments.
static Function *makeLender(Unit &Module, Function &Gate, Function &Body) {
  IRBuilder<> B(Gate.getContext());
  SmallVector<Type *> Types(Body.getFunctionType()->params().begin(),
                            Body.getFunctionType()->params().end());
  Types.push_back(B.getInt8PtrTy());
  Function *Lender = Function::Create(
      FunctionType::get(Body.getReturnType(), Types, false),
      GlobalValue::InternalLinkage, Gate.getName() + ".lending", Module.M);
  Lender->setAttributes(Gate.getAttributes());
  Lender->setSection(Gate.getSection());
  B.SetInsertPoint(BasicBlock::Create(Gate.getContext(), "", Lender));
  SmallVector<Value *> Arguments(make_pointer_range(Lender->args()));
  Value *Caller = Arguments.pop_back_val();
  auto *Loans = B.CreateAlloca(
      ArrayType::get(B.getInt64Ty(), sizeof(hakc_loans) / sizeof(uint64_t)));
  emitCall(B, "__hakc_enter", {Loans, Caller, Module.descriptorOf(*Loans)});
  for (Value *One : Arguments)
    if (isDataPointer(One->getType()))
      emitCall(B, "__hakc_borrow",
               {Loans, One, shapeOf(Module, One->getType())});
  Value *Result = emitCallOf(B, Body, Arguments);
  emitCall(B, "__hakc_leave", {Loans});
  emitReturn(B, Result);
  return Lender;
}

static void fillGate(Unit &Module, Function &Gate, Function &Body) {
  LLVMContext &Context = Gate.getContext();
  IRBuilder<> B(BasicBlock::Create(Context, "", &Gate));
  auto *Lending = BasicBlock::Create(Context, "", &Gate);
  auto *Direct = BasicBlock::Create(Context, "", &Gate);
  SmallVector<Value *> Arguments(make_pointer_range(Gate.args()));
  Value *Caller =
      B.CreateIntrinsic(Intrinsic::returnaddress, {}, B.getInt32(0));
  Value *Own = B.getInt64(Module.cliqueOf(Gate)->ownColours());
  auto *FromKernel = BasicBlock::Create(Context, "", &Gate, Lending);
  SwitchInst *ByCaller = B.CreateSwitch(
      emitCall(B, "__hakc_inline_caller", {Caller, Own}), Lending);
  ByCaller->addCase(B.getInt64(0), FromKernel);
  ByCaller->addCase(B.getInt64(1), Direct);

  B.SetInsertPoint(FromKernel);
  for (Value *One : Arguments) {
    if (!isDataPointer(One->getType()))
      continue;
    auto *Next = BasicBlock::Create(Context, "", &Gate, Lending);
    B.CreateCondBr(
        B.CreateIsNotNull(emitCall(B, "__hakc_inline_is_foreign", {One, Own})),
        Lending, Next, MDBuilder(Context).createBranchWeights(1, 2000));
    B.SetInsertPoint(Next);
  }
  B.CreateBr(Direct);

  B.SetInsertPoint(Direct);
  emitReturn(B, emitCallOf(B, Body, Arguments));
  B.SetInsertPoint(Lending);
  Arguments.push_back(Caller);
  emitReturn(B, emitCallOf(B, *makeLender(Module, Gate, Body), Arguments));
}

static Function *makeGate(Unit &Module, Function &Body) {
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
  fillGate(Module, *Gate, Body);
  return Gate;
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
      Function *Callee = calleeOf(*Call);
      const Clique *Holder = Callee ? Module.cliqueOf(*Callee) : nullptr;
      if (Holder && Module.cliqueOf(*F)->mayAccess(*Holder)) {
        Inner.emplace_back(Call, Callee);
        continue;
      }
      if (Call->isInlineAsm() || isa<IntrinsicInst>(Call))
        continue;
      // A gate knows its caller by the return address.
      cast<CallInst>(Call)->setTailCallKind(CallInst::TCK_NoTail);
      if (Callee && !Holder)
        continue; // The loader checks it.
      CalledFromOutside.insert(Callee);
      ++Module.Counts["calls_checked"];
      IRBuilder<> B(Call);
      emitCall(B, "__hakc_inline_call",
               {Call->getCalledOperand(), Module.descriptorOf(*Call)});
    }
  }

  std::vector<Constant *> Gates;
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
    Function *Gate = F->isVarArg() ? F : makeGate(Module, *F);
    Gate->setPrefixData(ConstantInt::get(Type::getInt64Ty(F->getContext()), 0));
    Gate->setAlignment(Align(8));
    Gates.push_back(Gate);
  }
  for (auto [Call, Body] : Inner)
    Call->setCalledOperand(
        ConstantExpr::getBitCast(Body, Call->getCalledOperand()->getType()));
  Module.Counts["gates"] = Gates.size();
  addTable(Module, HAKC_GATES, Gates);
}
