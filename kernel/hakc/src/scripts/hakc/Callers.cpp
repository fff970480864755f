// SPDX-License-Identifier: GPL-2.0-only
// Across functions, a parameter needs no check if every caller has made one.
#include "Needs.h"
#include "Sources.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace hakc;

namespace {

/// A pointer that a call passes, with the strongest check that precedes it.
struct Passing {
  Use *Operand;
  Address Where;
  Need *Check;
  bool HasNoMoreRights, IsFromGate;
};

using Passings = MapVector<Argument *, SmallVector<Passing>>;
using Parameters = DenseSet<Value *>;

} // namespace

static Need *strongestCheck(CallBase &Call, Value *Anchor, Needs &Made,
                            DominatorTree &Tree) {
  Need *Best = nullptr;
  for (Need &One : Made)
    if (One.Where.Anchor == Anchor &&
        (One.Kind == Need::Access || (One.Kind == Need::Pass && !Best)) &&
        (One.Before == &Call || Tree.dominates(One.Before, &Call)))
      Best = &One;
  return Best;
}

static Passings findPassings(Unit &Module, NeedsByFunction &All) {
  Passings Found;
  for (auto &[Caller, Made] : All) {
    DominatorTree Tree(*Caller);
    for (CallBase *Call : callsIn(*Caller)) {
      Function *Callee = Module.innerCallee(*Call);
      if (!Callee || Callee->isVarArg() || !Callee->hasLocalLinkage())
        continue;
      bool HasNoMoreRights = !(Module.cliqueOf(*Caller)->accessToken() &
                               ~Module.cliqueOf(*Callee)->accessToken());
      for (auto [Given, Parameter] : zip(Call->args(), Callee->args())) {
        if (!Parameter.getType()->isPointerTy())
          continue;
        Address Where = anchored(Given, Module.M.getDataLayout());
        Found[&Parameter].push_back(
            {&Given, Where, strongestCheck(*Call, Where.Anchor, Made, Tree),
             HasNoMoreRights && Given->getType()->isPointerTy(),
             Caller->hasFnAttribute(GateAttribute)});
      }
    }
  }
  return Found;
}

/// Those to which every caller passes what \p IsMet accepts, or another of
/// them.
static Parameters
closure(const Passings &All, function_ref<bool(Argument *)> IsWanted,
        function_ref<bool(Argument *, const Passing &)> IsMet) {
  Parameters Found;
  for (bool HasGrown = true; HasGrown;) {
    HasGrown = false;
    for (auto &[Parameter, Sites] : All)
      if (IsWanted(Parameter) &&
          all_of(Sites, [&, One = Parameter](const Passing &Site) {
            return Site.HasNoMoreRights &&
                   (IsMet(One, Site) || Found.count(Site.Where.Anchor));
          }))
        HasGrown |= Found.insert(Parameter).second;
  }
  return Found;
}

/// The callers then pass the parameter with its colour. A gate can do so if the
/// parameter is certain to be used.
static void inheritAccesses(Unit &Module, NeedsByFunction &All,
                            const Passings &Passed) {
  DenseMap<Value *, SmallVector<Need *>> Accesses;
  for (auto &Entry : All)
    for (Need &One : Entry.second)
      if (One.Kind == Need::Access && isa<Argument>(One.Where.Anchor))
        Accesses[One.Where.Anchor].push_back(&One);
  Parameters Checked = closure(
      Passed,
      [&](Argument *One) {
        return Accesses.count(One) && !One->getParent()->hasPrefixData();
      },
      [&](Argument *Parameter, const Passing &Site) {
        if (Site.IsFromGate)
          return any_of(Accesses[Parameter], [](Need *One) {
            return One->Before->getParent()->isEntryBlock();
          });
        return isa<AllocaInst>(Site.Where.Anchor) ||
               isa<ConstantPointerNull>(Site.Operand->get()) ||
               (Site.Check && Site.Check->Kind == Need::Access);
      });

  for (auto &[Parameter, Sites] : Passed) {
    if (!Checked.count(Parameter))
      continue;
    Parameter->removeAttr(Attribute::Returned);
    for (Need *One : Accesses[Parameter]) {
      One->Kind = Need::Inherited;
      ++Module.Counts["accesses_checked_by_callers"];
    }
    for (const Passing &Site : Sites) {
      Value *Anchor = Site.Where.Anchor;
      Need *Check =
          Checked.count(Anchor) ? Accesses[Anchor].front() : Site.Check;
      cast<CallBase>(Site.Operand->getUser())
          ->removeParamAttr(Site.Operand->getOperandNo(), Attribute::Returned);
      if (Site.IsFromGate)
        passWithColour(Module, *Site.Operand);
      else if (Check && !isa<AllocaInst>(Anchor))
        Check->Uses.push_back({Site.Operand, Site.Where.Offset});
    }
  }
}

/// Whether \p V is always null or one of those parameters, with no offset.
static bool isAmong(const Parameters &Known, Value *V, unsigned Depth = 0) {
  V = V->stripPointerCasts();
  if (Known.count(V) || isa<ConstantPointerNull>(V))
    return true;
  return (isa<PHINode>(V) || isa<SelectInst>(V)) && Depth < 3 &&
         all_of(cast<User>(V)->operands(), [&](Value *Input) {
           return Input->getType() != V->getType() ||
                  isAmong(Known, Input, Depth + 1);
         });
}

void hakc::dropWhatCallersCheck(Unit &Module, NeedsByFunction &All) {
  Passings Passed = findPassings(Module, All);
  Parameters MayBePassed = closure(
      Passed, [](Argument *One) { return !One->getParent()->hasPrefixData(); },
      [&](Argument *, const Passing &Site) {
        return Site.IsFromGate || Site.Check ||
               isGenuine(Module, *Site.Operand);
      });
  inheritAccesses(Module, All, Passed);
  for (auto &Entry : All)
    erase_if(Entry.second, [&](const Need &One) {
      return One.Kind == Need::Pass && isAmong(MayBePassed, One.Where.Anchor);
    });
}
