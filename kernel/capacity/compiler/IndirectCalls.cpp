// SPDX-License-Identifier: MIT
// A pointer to a function is signed like any other. The word before a function
// is a code for its parameters, and each indirect call checks it.
#include "Capacity.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

/// All pointers are alike, since real programs cast callbacks freely. The code
/// fits an instruction's 12 bits, and as an instruction it is undefined.
static unsigned codeOf(const FunctionType &Signature) {
  unsigned Code = 1;
  for (const Type *T : Signature.params()) {
    unsigned Class = T->isPointerTy()     ? 1
                     : T->isIntegerTy(64) ? 2
                     : T->isIntegerTy()   ? 3
                                          : 4;
    Code = (Code * 5 + Class) % 4093;
  }
  return Code + 1;
}

void capacity::checkIndirectCalls(Function &F) {
  if (!F.hasLocalLinkage() || F.hasAddressTaken())
    F.setPrefixData(ConstantInt::get(Type::getInt32Ty(F.getContext()),
                                     codeOf(*F.getFunctionType())));

  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || !Call->isIndirectCall() || Call->hasFnAttr(UncheckedCalls))
      continue;
    Value *Callee = Call->getCalledOperand();
    std::string Text = "ldur w14, [$0, #-4]\nsub w14, w14, #" +
                       std::to_string(codeOf(*Call->getFunctionType())) +
                       "\ncbz w14, .+8\nudf #0xca11";
    auto *Check = InlineAsm::get(
        FunctionType::get(Callee->getType(), Callee->getType(), false), Text,
        "=r,0", /*hasSideEffects=*/true);
    Call->setCalledOperand(IRBuilder<>(Call).CreateCall(Check, Callee));
  }
}
