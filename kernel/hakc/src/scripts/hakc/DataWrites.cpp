// SPDX-License-Identifier: GPL-2.0-only
// A number or a copy can put a forged pointer in a granted object, with no
// index to give it away. So the runtime sees each word that could be an address
// of the kernel's, and marks it as raw unless the compartment had a right to
// it.
#include "DataWrites.h"
#include "Buffers.h"
#include "Origins.h"

#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace hakc;

static constexpr uint64_t WordSize = 8;

/// A copy up to this size is looked at in line.
static constexpr uint64_t LongestShortCopy = 32;

static bool storesNumber(const Unit &Module, StoreInst &Store) {
  Value *Stored = Store.getValueOperand();
  return Stored->getType()->isIntegerTy(64) && !isa<Constant>(Stored) &&
         !asPointer(Stored) &&
         !isKnownNonNegative(Stored, Module.M.getDataLayout());
}

static uint64_t fixedSizeOf(CallBase &Copy) {
  bool IsFixed = buffersOf(Copy).Arguments == 0b11 &&
                 isFilledBy(Copy, Copy.getArgOperandUse(0)) &&
                 !writesRaw(Copy, Copy.getArgOperandUse(0));
  return IsFixed ? cast<ConstantInt>(Copy.getArgOperand(2))->getZExtValue() : 0;
}

DataWrites::DataWrites(Unit &Module, Function &F) : Module(Module) {
  for (Instruction &I : instructions(F)) {
    auto *Store = dyn_cast<StoreInst>(&I);
    auto *Copy = dyn_cast<CallBase>(&I);
    if ((Store && storesNumber(Module, *Store) &&
         !isPrivate(Module, Store->getPointerOperand())) ||
        (Copy && fixedSizeOf(*Copy) >= WordSize &&
         !isPrivate(Module, Copy->getArgOperand(0))))
      All.push_back(&I);
  }
}

/// A pointer that is copied as a number is as good as the slot that it was in,
/// unless a call in between may have freed that.
static Value *slotCopiedBy(StoreInst &Store) {
  for (Instruction *I = Store.getPrevNode(); I && !mayFree(*I);
       I = I->getPrevNode())
    if (I == Store.getValueOperand() && isa<LoadInst>(I))
      return getLoadStorePointerOperand(I);
  return nullptr;
}

void DataWrites::emitStore(StoreInst &Store) {
  IRBuilder<> B(Store.getNextNode());
  Value *From = slotCopiedBy(Store);
  emitCall(B, "__hakc_inline_note_data",
           {Store.getValueOperand(), Store.getPointerOperand(),
            From ? From : B.getInt64(HAKC_FROM_NOWHERE), B.getInt64(WordSize),
            Module.descriptorOf(Store)});
}

void DataWrites::emitCopy(CallBase &Copy) {
  IRBuilder<> B(Copy.getNextNode());
  uint64_t Size = fixedSizeOf(Copy);
  Value *To = Copy.getArgOperand(0);
  Value *Words = B.CreateBitCast(To, B.getInt64Ty()->getPointerTo());
  bool IsShort = Size <= LongestShortCopy;
  Value *Highest = B.getInt64(IsShort ? 0 : -1);
  for (uint64_t I = 0; IsShort && I < Size / WordSize; ++I) {
    Value *Slot = B.CreateConstGEP1_64(B.getInt64Ty(), Words, I);
    Value *Word = B.CreateAlignedLoad(B.getInt64Ty(), Slot, Align(1));
    Highest = B.CreateBinaryIntrinsic(Intrinsic::umax, Highest, Word);
  }
  emitCall(B, "__hakc_inline_note_data",
           {Highest, To, Copy.getArgOperand(1), B.getInt64(Size),
            Module.descriptorOf(Copy)});
}

void DataWrites::emit() {
  for (Instruction *Write : All)
    isa<StoreInst>(Write) ? emitStore(*cast<StoreInst>(Write))
                          : emitCopy(*cast<CallBase>(Write));
}
