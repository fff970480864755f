// SPDX-License-Identifier: MIT
// Gathers the variables of a DOM_PRIV_FUNC into one block, which the library
// tags on entry and wipes on return.
#include "Capacity.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace capacity;

static constexpr uint64_t HeaderSize = 16, TaggingUnit = 32;

static bool isGate(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const auto *Asm = Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
  return Asm && StringRef(Asm->getAsmString()).contains("pacga");
}

void capacity::tagPrivateFrame(Function &F) {
  Module &M = *F.getParent();
  SmallVector<std::pair<AllocaInst *, uint64_t>> Variables;
  uint64_t Size = HeaderSize;
  Align Alignment(16);
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Variable = dyn_cast<AllocaInst>(&I);
    if (isGate(I))
      return reject(F, "a DOM_PRIV_FUNC gets its frame before this capac_enter. "
                       "Enter the domain in its caller.");
    if (Variable && !Variable->isStaticAlloca())
      return reject(F, "a DOM_PRIV_FUNC cannot have an array of variable "
                       "length. Use capac_malloc.");
    if (Variable) {
      Size = alignTo(Size, Variable->getAlign());
      Alignment = std::max(Alignment, Variable->getAlign());
      Variables.emplace_back(Variable, Size);
      Size += *Variable->getAllocationSizeInBits(M.getDataLayout()) / 8;
    } else if (I.isLifetimeStartOrEnd()) {
      I.eraseFromParent();
    }
  }
  if (Variables.empty())
    return;

  IRBuilder<> B(&F.getEntryBlock().front());
  Type *Bytes = B.getInt8PtrTy(), *Word = B.getInt64Ty();
  Value *Length = B.getInt64(alignTo(Size, TaggingUnit));
  AllocaInst *Block = B.CreateAlloca(B.getInt8Ty(), Length);
  Block->setAlignment(Alignment);
  Value *Frame = B.CreateCall(
      M.getOrInsertFunction("__capac_open_frame", Bytes, Bytes, Word),
      {Block, Length});
  for (auto [Variable, Offset] : Variables) {
    Value *Place = B.CreateConstGEP1_64(B.getInt8Ty(), Frame, Offset);
    Variable->replaceAllUsesWith(B.CreateBitCast(Place, Variable->getType()));
  }
  for (auto [Variable, Offset] : Variables)
    Variable->eraseFromParent();

  FunctionCallee Close =
      M.getOrInsertFunction("__capac_close_frame", B.getVoidTy(), Bytes, Word);
  for (BasicBlock &Block : F)
    if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator()))
      IRBuilder<>(Return).CreateCall(Close, {Frame, Length});
}
