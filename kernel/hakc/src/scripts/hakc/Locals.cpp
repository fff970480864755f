// SPDX-License-Identifier: GPL-2.0-only
// A task may use only its own stack. But a variable that is put on a list is
// reached by other tasks too, so it has its clique's colour while it lives.
#include "Hakc.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace hakc;

static bool canBeLinked(Type *T) {
  StringRef Tag = tagOf(T);
  return Tag == "list_head" || Tag == "hlist_node" || Tag == "hlist_head" ||
         (T->isAggregateType() && any_of(T->subtypes(), canBeLinked));
}

/// With them, another variable could be given the same place.
static void dropLifetimes(Value *Address) {
  for (User *U : make_early_inc_range(Address->users()))
    if (isa<BitCastInst>(U) || isa<GetElementPtrInst>(U))
      dropLifetimes(U);
    else if (cast<Instruction>(U)->isLifetimeStartOrEnd())
      cast<Instruction>(U)->eraseFromParent();
}

static void colour(Unit &Module, AllocaInst &Local, uint64_t Size) {
  IRBuilder<> B(&Local);
  AllocaInst *Padded = B.CreateAlloca(ArrayType::get(B.getInt8Ty(), Size));
  Padded->setAlignment(std::max(Local.getAlign(), Align(HAKC_GRANULE)));
  dropLifetimes(&Local);
  Local.replaceAllUsesWith(B.CreateBitCast(Padded, Local.getType()));
  emitCall(B, "__hakc_adopt_local",
           {Padded, B.getInt64(Size), Module.descriptorOf(Local)});
  for (BasicBlock &Block : *Local.getFunction())
    if (isa<ReturnInst>(Block.getTerminator())) {
      B.SetInsertPoint(Block.getTerminator());
      emitCall(B, "__hakc_release_local", {Padded, B.getInt64(Size)});
    }
  Local.eraseFromParent();
}

void hakc::colourLinkedLocals(Unit &Module) {
  for (Function *F : Module.functions())
    for (Instruction &I : make_early_inc_range(F->getEntryBlock())) {
      auto *Local = dyn_cast<AllocaInst>(&I);
      if (!Local || !Local->isStaticAlloca() ||
          !canBeLinked(Local->getAllocatedType()))
        continue;
      uint64_t Bits = *Local->getAllocationSizeInBits(Module.M.getDataLayout());
      colour(Module, *Local, alignTo(Bits / 8, HAKC_GRANULE));
    }
}
