// SPDX-License-Identifier: GPL-2.0-only
// Across functions, a parameter needs no check if every caller has made one.
// A gate is a caller that has not.
#include "Needs.h"

#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace hakc;

namespace {

/// A pointer that a call passes, and whether the caller itself vouches for it.
struct Passing {
  Value *Anchor;
  bool IsChecked;
};

} // namespace

static bool isCheckedAt(CallBase &Call, Value *Anchor, const Needs &Made,
                        DominatorTree &Tree) {
  return isa<AllocaInst>(Anchor) || isa<ConstantPointerNull>(Anchor) ||
         any_of(Made, [&](const Need &One) {
           return One.Where.Anchor == Anchor &&
                  (One.Kind == Need::Access || One.Kind == Need::Signature) &&
                  (One.Before == &Call || Tree.dominates(One.Before, &Call));
         });
}

void hakc::dropWhatCallersCheck(Unit &Module, NeedsByFunction &All) {
  DenseMap<Value *, SmallVector<Passing>> Passings;
  for (auto &[Caller, Made] : All) {
    DominatorTree Tree(*Caller);
    for (CallBase *Call : callsIn(*Caller)) {
      Function *Callee = calleeOf(*Call);
      const Clique *Holder = Callee ? Module.cliqueOf(*Callee) : nullptr;
      if (!Holder || Callee->isVarArg())
        continue;
      const Clique &Own = *Module.cliqueOf(*Caller);
      bool HasNoMoreRights = Own.Parent == Holder->Parent &&
                             !(Own.accessToken() & ~Holder->accessToken());
      for (auto [Given, Parameter] : zip(Call->args(), Callee->args())) {
        if (!Given->getType()->isPointerTy())
          continue;
        Value *Anchor = anchored(Given, Module.M.getDataLayout()).Anchor;
        Passings[&Parameter].push_back(
            HasNoMoreRights
                ? Passing{Anchor, isCheckedAt(*Call, Anchor, Made, Tree)}
                : Passing{nullptr, false});
      }
    }
  }

  DenseSet<Value *> Checked;
  for (bool HasGrown = true; HasGrown;) {
    HasGrown = false;
    for (auto &[Parameter, Sites] : Passings)
      if (cast<Argument>(Parameter)->getParent()->hasLocalLinkage() &&
          all_of(Sites, [&](Passing Site) {
            return Site.IsChecked ||
                   (Site.Anchor && Checked.count(Site.Anchor));
          }))
        HasGrown |= Checked.insert(Parameter).second;
  }
  for (auto &Entry : All)
    erase_if(Entry.second, [&](const Need &One) {
      bool IsMet = One.Kind == Need::Access && Checked.count(One.Where.Anchor);
      Module.Counts["accesses_checked_by_callers"] += IsMet;
      return IsMet;
    });
}
