// SPDX-License-Identifier: GPL-2.0-only
// Emits a check for each need that the optimisations leave.
#include "Needs.h"

using namespace llvm;
using namespace hakc;

static bool isConstantStep(Value *Anchor, Value *Origin,
                           const DataLayout &Layout) {
  APInt Offset(64, 0);
  return Anchor->stripAndAccumulateConstantOffsets(
             Layout, Offset, /*AllowNonInbounds=*/true) == Origin;
}

static void emitCheck(Unit &Module, const Need &One, Bases &Base) {
  const DataLayout &Layout = Module.M.getDataLayout();
  Value *Self = Module.descriptorOf(*One.Before), *Anchor = One.Where.Anchor;
  IRBuilder<> B(One.Before);
  if (One.Kind == Need::Signature) {
    ++Module.Counts["authentications"];
    emitCall(B, "__hakc_authenticate", {signedFormOf(Anchor), Self});
    return;
  }
  ++Module.Counts[One.Kind == Need::Handover ? "handovers_checked"
                                             : "accesses_checked_here"];
  Value *Origin = Base.of(Anchor);
  Value *Target = B.CreateConstGEP1_64(
      B.getInt8Ty(), B.CreateBitCast(Anchor, B.getInt8PtrTy()),
      One.Where.Offset);
  auto *Global = dyn_cast<GlobalVariable>(Origin);
  const Clique *Holder = Global ? Module.cliqueOf(*Global) : nullptr;
  bool IsOpen = !Holder ||
                Module.cliqueOf(*One.Before->getFunction())->mayAccess(*Holder);
  Value *Own =
      B.getInt64(Module.cliqueOf(*One.Before->getFunction())->ownColours());
  Optional<uint64_t> Limit = sizeOfVariable(Origin, Layout);

  if (Limit && IsOpen)
    emitCall(B, "__hakc_inline_variable",
             {Origin, B.getInt64(*Limit), Target, One.Size, Self});
  else if (One.Kind == Need::Range)
    emitCall(B, "__hakc_inline_range",
             {isDerived(Anchor, Layout) ? Origin : Target, Target, One.Size,
              Own, Self});
  else if (One.Kind == Need::Handover || isDerived(Anchor, Layout))
    emitCall(B,
             isConstantStep(Anchor, Origin, Layout) ? "__hakc_inline_step"
                                                    : "__hakc_inline_offset",
             {Origin, Target, One.Size, Own, Self});
  else
    emitCall(B, "__hakc_inline_access", {Target, Own, Self});
}

void hakc::checkAccesses(Unit &Module) {
  NeedsByFunction All;
  for (Function *F : Module.functions()) {
    All.emplace_back(F, findNeeds(Module, *F));
    placeAtDominators(Module, *F, All.back().second);
  }
  dropWhatCallersCheck(Module, All);
  Bases Base(Module.M.getDataLayout());
  for (auto &[F, Left] : All) {
    // A wrong signature is the cause of whatever else is wrong.
    std::stable_partition(Left.begin(), Left.end(), [](const Need &One) {
      return One.Kind == Need::Signature;
    });
    for (const Need &One : Left)
      emitCheck(Module, One, Base);
  }
}
