// SPDX-License-Identifier: GPL-2.0-only
#include "Witnesses.h"

using namespace llvm;
using namespace hakc;

/// On any path from the last time that \p First ran, up to \p Last.
static bool mayFreeBetween(Instruction &First, Instruction &Last) {
  SmallVector<Instruction *> Pending{&Last};
  SmallPtrSet<BasicBlock *, 16> Seen;
  while (!Pending.empty()) {
    Instruction *I = Pending.pop_back_val();
    BasicBlock *Block = I->getParent();
    while ((I = I->getPrevNode()) && I != &First)
      if (mayFree(*I))
        return true;
    if (!I)
      for (BasicBlock *Earlier : predecessors(Block))
        if (Seen.insert(Earlier).second)
          Pending.push_back(Earlier->getTerminator());
  }
  return false;
}

/// A choice with one origin is as good as that origin.
static Value *nearestOrigin(Value *Pointer, Path &Passed) {
  Origins Found(Pointer);
  if (Found.All.size() != 1)
    return stripSteps(Pointer, Passed);
  Passed.IsPerCPU |= Found.IsPerCPU;
  return Found.All.front();
}

Witnesses::Witnesses(Unit &Module, Function &F, const Needs &All)
    : Module(Module), Tree(F) {
  for (const Need &One : All) {
    Path Ignored;
    if (One.Kind != Need::Signature && !(One.How & HAKC_ONLY_NOW))
      Received[nearestOrigin(One.Where.Anchor, Ignored)].push_back(One.Before);
  }
}

/// As late as it can be, since the use may be on a rare path.
static Instruction *lastSafePlace(Instruction &Origin, Instruction &Place,
                                  DominatorTree &Tree) {
  for (DomTreeNode *Node = Tree[Place.getParent()];; Node = Node->getIDom()) {
    BasicBlock *Block = Node->getBlock();
    bool HasOrigin = Block == Origin.getParent();
    Instruction *I = HasOrigin && !isa<PHINode>(Origin)
                         ? Origin.getNextNode()
                         : Block->getFirstNonPHI();
    while (I != &Place && !I->isTerminator() && !mayFree(*I))
      I = I->getNextNode();
    if (HasOrigin || !mayFreeBetween(Origin, *I))
      return I;
  }
}

void Witnesses::receiveEarly(Instruction &Origin, Instruction &Place,
                             Path Passed) {
  if (any_of(Received[&Origin], [&](Instruction *Earlier) {
        return Earlier != &Place && Tree.dominates(Earlier, &Place);
      }))
    return;
  Instruction *Safe = lastSafePlace(Origin, Place, Tree);
  Received[&Origin].push_back(Safe);
  Witness Early = of(&Origin, *Safe, Passed);
  IRBuilder<> B(Safe);
  Value *Self = Module.descriptorOf(Place);
  ++Module.Counts["pointers_received"];
  if (Passed.IsPerCPU || Origins(&Origin).IsPerCPU)
    emitCall(B, "__hakc_receive",
             {Early.Origin, Early.Source, B.getInt64(HAKC_PER_CPU), Self});
  else
    emitCall(B, "__hakc_inline_receive",
             {&Origin, B.getInt64(Module.cliqueOf(Place).quickColours()),
              Early.Origin, Early.Source, B.getInt64(0), Self});
}

Witness Witnesses::ofChoice(Instruction &Choice, Path Passed) {
  if (Followers.count(&Choice))
    return Followers[&Choice];
  IRBuilder<> B(&Choice);
  if (auto *Select = dyn_cast<SelectInst>(&Choice)) {
    Witness IfTrue = of(Select->getTrueValue(), Choice, Passed);
    Witness IfFalse = of(Select->getFalseValue(), Choice, Passed);
    Value *Condition = Select->getCondition();
    return Followers[&Choice] = {
               B.CreateSelect(Condition, IfTrue.Origin, IfFalse.Origin),
               B.CreateSelect(Condition, IfTrue.Source, IfFalse.Source)};
  }
  auto &Merge = cast<PHINode>(Choice);
  PHINode *Origin = B.CreatePHI(B.getInt64Ty(), Merge.getNumOperands());
  PHINode *Source = B.CreatePHI(B.getInt64Ty(), Merge.getNumOperands());
  Followers[&Choice] = {Origin, Source};
  // A block that comes in twice must bring the same values.
  SmallDenseMap<BasicBlock *, Witness> ByBlock;
  for (Use &Input : Merge.incoming_values()) {
    BasicBlock *From = Merge.getIncomingBlock(Input);
    if (!ByBlock.count(From)) {
      Witness Brought = of(Input, *From->getTerminator(), Passed);
      ByBlock[From] = Brought;
    }
    Origin->addIncoming(ByBlock[From].Origin, From);
    Source->addIncoming(ByBlock[From].Source, From);
  }
  return {Origin, Source};
}

Witness Witnesses::of(Value *Pointer, Instruction &Place, Path Passed) {
  IRBuilder<> B(&Place);
  Witness None{B.getInt64(0), B.getInt64(HAKC_FROM_NOWHERE)};
  if (!mayBeHanded(Module, Pointer) ||
      !Tree.isReachableFromEntry(Place.getParent()))
    return None;
  Value *Origin = nearestOrigin(Pointer, Passed);
  auto *Defined = dyn_cast<Instruction>(Origin);
  bool IsTimeless = isCurrentTask(Origin) || isPartOfArgument(Module, Origin);
  if (Defined && !IsTimeless && mayFreeBetween(*Defined, Place)) {
    receiveEarly(*Defined, Place, Passed);
    return None;
  }
  if (isa<PHINode>(Origin) || isa<SelectInst>(Origin))
    return ofChoice(*Defined, Passed);
  Value *Source = sourceOf(Module, Origin);
  Value *Word = B.CreateBitOrPointerCast(Source, B.getInt64Ty());
  auto *Load = dyn_cast<LoadInst>(Origin);
  if (Load && Load->getPointerOperand() == Source && isa<Instruction>(Word))
    Slots.emplace_back(cast<Instruction>(Word), Load);
  return {B.CreateBitOrPointerCast(Origin, B.getInt64Ty()), Word};
}

Witness Witnesses::of(Value *Pointer, Instruction &Place) {
  return of(Pointer, Place, Path());
}

void Witnesses::followLoads() {
  for (auto [Word, Load] : Slots) {
    // Apart from the load's own address, the sum can sink into the slow path.
    Address Slot =
        anchored(Load->getPointerOperand(), Module.M.getDataLayout());
    IRBuilder<> B(Word);
    Word->replaceAllUsesWith(
        B.CreateAdd(B.CreatePtrToInt(Slot.Anchor, B.getInt64Ty()),
                    B.getInt64(Slot.Offset)));
  }
}
