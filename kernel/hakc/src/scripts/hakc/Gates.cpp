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

static void fillGate(Unit &Module, Function &Gate, Function &Body) {
  LLVMContext &Context = Gate.getContext();
  IRBuilder<> B(BasicBlock::Create(Context, "", &Gate));
  auto *Lending = BasicBlock::Create(Context, "", &Gate);
  auto *Direct = BasicBlock::Create(Context, "", &Gate);
  SmallVector<Value *> Arguments(make_pointer_range(Gate.args()));
  auto CallBody = [&] {
    CallInst *Call = B.CreateCall(&Body, Arguments);
    Call->setCallingConv(Body.getCallingConv());
    return Call;
  };
  auto Return = [&](Value *Result) {
    Result->getType()->isVoidTy() ? B.CreateRetVoid() : B.CreateRet(Result);
  };

  Value *Loans = B.CreateAlloca(
      ArrayType::get(B.getInt64Ty(), sizeof(hakc_loans) / sizeof(uint64_t)));
  Value *Caller =
      B.CreateIntrinsic(Intrinsic::returnaddress, {}, B.getInt32(0));
  Value *Colours = emitCall(B, "__hakc_inline_colour", {Caller});
  for (Value *One : Arguments)
    if (isDataPointer(One->getType()))
      Colours = B.CreateOr(Colours, emitCall(B, "__hakc_inline_colour", {One}));
  B.CreateCondBr(B.CreateIsNotNull(Colours), Lending, Direct,
                 MDBuilder(Context).createBranchWeights(1, 2000));

  B.SetInsertPoint(Direct);
  CallInst *Plain = CallBody();
  Plain->setTailCall();
  Return(Plain);

  B.SetInsertPoint(Lending);
  emitCall(B, "__hakc_enter", {Loans, Caller, Module.descriptorOf(*Plain)});
  for (Value *One : Arguments)
    if (isDataPointer(One->getType()))
      emitCall(B, "__hakc_borrow",
               {Loans, One, shapeOf(Module, One->getType())});
  Value *Result = CallBody();
  emitCall(B, "__hakc_leave", {Loans});
  Return(Result);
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
