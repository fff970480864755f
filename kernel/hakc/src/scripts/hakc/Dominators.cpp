// SPDX-License-Identifier: GPL-2.0-only
// Within a function, a pointer is checked once, at the dominator of its uses.
//
// The paper goes there even if some path from it has no use. The pointer may be
// invalid on that path, so a check here rises only as far as a use is certain.
#include "Needs.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace hakc;

using Blocks = SmallPtrSet<BasicBlock *, 8>;

static bool isCertainAfter(BasicBlock *Start, const Blocks &Uses,
                           Value *Anchor) {
  auto *Definition = dyn_cast<Instruction>(Anchor);
  SmallVector<BasicBlock *> Pending{Start};
  Blocks Seen;
  while (!Pending.empty()) {
    BasicBlock *Block = Pending.pop_back_val();
    if (succ_empty(Block))
      return false;
    for (BasicBlock *Next : successors(Block)) {
      if (Definition && Next == Definition->getParent())
        return false;
      if (!Uses.count(Next) && Seen.insert(Next).second)
        Pending.push_back(Next);
    }
  }
  return true;
}

static Instruction *highestPlace(const Need &One, ArrayRef<Need *> Related,
                                 DominatorTree &Tree, LoopInfo &Loops) {
  // A lone check of another member could land outside a smaller object.
  Blocks Uses;
  for (const Need *Other : Related)
    if (Other->Kind == One.Kind && Other->Where.Offset == One.Where.Offset)
      Uses.insert(Other->Before->getParent());
  Instruction *Best = One.Before;
  for (DomTreeNode *Node = Tree[Best->getParent()];
       Node && (Node = Node->getIDom());) {
    BasicBlock *Block = Node->getBlock();
    if (!Tree.dominates(One.Where.Anchor, Block->getTerminator()) ||
        !isCertainAfter(Block, Uses, One.Where.Anchor))
      break;
    if (Loops.getLoopDepth(Block) <= Loops.getLoopDepth(Best->getParent()))
      Best = Block->getTerminator();
  }
  return Best;
}

static bool serves(const Need &First, const Need &Second, DominatorTree &Tree) {
  bool IsStronger = First.Kind < Second.Kind && Second.Kind <= Need::Receive;
  if ((First.Kind != Second.Kind && !IsStronger) ||
      First.How & ~Second.How & (HAKC_ONLY_NOW | HAKC_MAY_END))
    return false;
  if (First.Before == Second.Before)
    return IsStronger || &First < &Second;
  if (First.Before->getParent() == Second.Before->getParent())
    return First.Before->comesBefore(Second.Before);
  return Tree.dominates(First.Before->getParent(), Second.Before->getParent());
}

static void keepFirsts(Unit &Module, ArrayRef<Need *> Related,
                       DominatorTree &Tree, Needs &Kept) {
  auto ServerOf = [&](Need *One, ArrayRef<Need *> Among) {
    auto *Found =
        find_if(Among, [&](Need *Other) { return serves(*Other, *One, Tree); });
    return Found == Among.end() ? nullptr : *Found;
  };
  SmallVector<Need *> Firsts;
  copy_if(Related, std::back_inserter(Firsts),
          [&](Need *One) { return !ServerOf(One, Related); });
  for (Need *One : Related)
    if (Need *Server = ServerOf(One, Firsts)) {
      Server->Uses.append(One->Uses);
      Module.Counts["accesses_checked_earlier"] += One->Kind == Need::Access;
    }
  for (Need *One : Firsts)
    Kept.push_back(*One);
}

void hakc::placeAtDominators(Unit &Module, Function &F, Needs &All) {
  DominatorTree Tree(F);
  LoopInfo Loops(Tree);
  MapVector<Value *, SmallVector<Need *>> ByAnchor;
  Needs Kept;
  for (Need &One : All) {
    if (!Tree.isReachableFromEntry(One.Before->getParent()))
      continue;
    // In a variable, each offset is held against the bounds.
    if (One.Kind == Need::Range || One.Kind == Need::Call ||
        isa<AllocaInst>(One.Where.Anchor))
      Kept.push_back(One);
    else
      ByAnchor[One.Where.Anchor].push_back(&One);
  }
  for (auto &Entry : ByAnchor) {
    ArrayRef<Need *> Related = Entry.second;
    SmallVector<Instruction *> Places;
    for (Need *One : Related)
      Places.push_back(highestPlace(*One, Related, Tree, Loops));
    for (auto [One, Place] : zip(Related, Places))
      One->Before = Place;
    keepFirsts(Module, Related, Tree, Kept);
  }
  All = std::move(Kept);
}
