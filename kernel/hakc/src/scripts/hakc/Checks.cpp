// SPDX-License-Identifier: GPL-2.0-only
// Emits a check for each need that the optimisations leave.
#include "DataWrites.h"
#include "KeptPointers.h"
#include "Witnesses.h"

#include "llvm/ADT/MapVector.h"

using namespace llvm;
using namespace hakc;

namespace {

class Emitter {
  Unit &Module;
  const Clique &Self;
  const DataLayout &Layout;
  Bases Base;
  Witnesses Witnessed;
  KeptPointers Kept;
  DataWrites Written;
  IRBuilder<> B;

  /// Each use of a pointer, with the coloured anchor that it is to go through.
  std::vector<std::pair<ColouredUse, Value *>> Rewrites;
  std::vector<std::pair<Value *, Instruction *>> Checked;
  MapVector<Argument *, Instruction *> Inherited;

  Value *asWord(Value *V) {
    return B.CreateBitOrPointerCast(V, B.getInt64Ty());
  }
  Value *quick() { return B.getInt64(Self.quickColours()); }
  Value *self() { return Module.descriptorOf(Self); }

  Value *target(const Need &One) {
    return B.CreateAdd(asWord(One.Where.Anchor), B.getInt64(One.Where.Offset));
  }

  /// Adds the last four arguments: origin, source, how and self.
  Value *emitWithOrigin(const Need &One, StringRef Name,
                        SmallVector<Value *> Arguments) {
    Witness Seen = Witnessed.of(One.Where.Anchor, *One.Before);
    unsigned How = One.How;
    if (Origins(One.Where.Anchor).IsPerCPU)
      How |= HAKC_PER_CPU;
    Arguments.append({Seen.Origin, Seen.Source, B.getInt64(How), self()});
    return emitCall(B, Name, Arguments);
  }

  /// It is true if the need is in a variable, whose bounds are all to check.
  bool emitBounds(const Need &One, Value *Start) {
    auto *Global = dyn_cast<GlobalVariable>(Start);
    const Clique *Holder = Global ? Module.cliqueOf(*Global) : nullptr;
    Optional<uint64_t> Limit = sizeOfVariable(Start, Layout);
    if (!Limit || (Holder && !Self.mayAccess(*Holder)))
      return false;
    emitCall(B, "__hakc_inline_variable",
             {Start, B.getInt64(*Limit), target(One), One.Size, self()});
    // The variable may be the kernel's, and be used through this pointer later.
    if (One.Kind == Need::Handover && mayBeHanded(Module, Start))
      emitWithOrigin(One, "__hakc_inline_receive", {Start, quick()});
    return true;
  }

  void emitAccess(const Need &One) {
    Value *Anchor = One.Where.Anchor, *Start = Base.of(Anchor);
    Value *Offset = B.getInt64(One.Where.Offset);
    ++Module.Counts[One.Kind == Need::Handover ? "handovers_checked"
                                               : "accesses_checked_here"];
    if (emitBounds(One, Start))
      return;
    bool IsDerived = isDerived(Anchor, Layout);
    Value *Coloured = nullptr;
    if (One.Kind == Need::Range)
      emitWithOrigin(One, "__hakc_check_range",
                     {IsDerived ? Start : target(One), target(One), One.Size});
    else if (One.Kind == Need::Handover)
      emitWithOrigin(One, "__hakc_inline_handover",
                     {Start, target(One), quick()});
    else if (IsDerived)
      Coloured = emitWithOrigin(One, "__hakc_inline_offset",
                                {Start, Anchor, Offset, One.Size, quick()});
    else
      Coloured = emitWithOrigin(
          One, "__hakc_inline_access",
          {Anchor, mayBeCursor(Anchor, Layout) ? Offset : B.getInt64(0),
           quick()});
    if (Coloured && !isa<Constant>(Anchor))
      Checked.emplace_back(Anchor, cast<Instruction>(Coloured));
    for (ColouredUse Use : One.Uses)
      Rewrites.emplace_back(Use, Coloured);
  }

  void emitPassing(const Need &One) {
    Value *Anchor = One.Where.Anchor;
    if (Origins(Anchor).isPerCPUOffset())
      Anchor = emitCall(B, "__hakc_inline_first_copy", {Anchor});
    ++Module.Counts[One.Kind == Need::Pass ? "pointers_checked_as_passed"
                                           : "pointers_received"];
    if (One.Kind == Need::Pass)
      emitWithOrigin(One, "__hakc_inline_pass",
                     {Anchor, B.getInt64(One.Where.Offset), quick()});
    else
      emitWithOrigin(One, "__hakc_inline_receive", {Anchor, quick()});
  }

  void emitCallCheck(const Need &One) {
    ++Module.Counts["calls_checked"];
    emitCall(B, "__hakc_inline_call",
             {One.Where.Anchor,
              B.getInt64(typeCalledBy(*cast<CallBase>(One.Before))), quick(),
              B.getInt64(Self.ownColours()),
              Witnessed.of(One.Where.Anchor, *One.Before).Source, self()});
  }

  void inherit(const Need &One) {
    auto *Parameter = cast<Argument>(One.Where.Anchor);
    Instruction *&Coloured = Inherited[Parameter];
    B.SetInsertPoint(&Parameter->getParent()->front().front());
    if (!Coloured)
      Coloured = cast<Instruction>(asWord(Parameter));
    for (ColouredUse Use : One.Uses)
      Rewrites.emplace_back(Use, Coloured);
  }

  void rewrite(ColouredUse Use, Value *Coloured) {
    B.SetInsertPoint(cast<Instruction>(Use.Operand->getUser()));
    Value *Bytes = B.CreateIntToPtr(Coloured, B.getInt8PtrTy());
    Value *Member = B.CreateConstGEP1_64(B.getInt8Ty(), Bytes, Use.Offset);
    Use.Operand->set(B.CreateBitCast(Member, Use.Operand->get()->getType()));
    if (Use.RawSize)
      emitCall(B, "__hakc_inline_raw_write",
               {Coloured, B.getInt64(Use.Offset), B.getInt64(Use.RawSize),
                quick(), B.getInt64(Self.harmlessColours())});
  }

  /// A colour must never be compared, stored or passed to the kernel. Taking it
  /// off at each such use is cheaper than a register for the plain pointer.
  void uncolourLaterUses(Value &Plain, Instruction &Coloured) {
    for (Use *One : SmallVector<Use *>(make_pointer_range(Plain.uses()))) {
      Use &U = *One;
      auto *User = cast<Instruction>(U.getUser());
      if (U.get() != &Plain || User == &Coloured ||
          !Witnessed.dominators().dominates(&Coloured, U))
        continue;
      auto *Merge = dyn_cast<PHINode>(User);
      BasicBlock *From = Merge ? Merge->getIncomingBlock(U) : nullptr;
      B.SetInsertPoint(Merge ? From->getTerminator() : User);
      Value *Again = B.CreateIntToPtr(
          emitCall(B, "__hakc_inline_uncolour", {&Coloured}), Plain.getType());
      // A block that comes in twice must bring the same value.
      Merge ? Merge->setIncomingValueForBlock(From, Again) : U.set(Again);
    }
  }

public:
  Emitter(Unit &Module, Function &F, const Needs &All)
      : Module(Module), Self(*Module.cliqueOf(F)),
        Layout(Module.M.getDataLayout()), Base(Layout),
        Witnessed(Module, F, All), Kept(Module, F), Written(Module, F),
        B(F.getContext()) {}

  void emit(const Need &One) {
    B.SetInsertPoint(One.Before);
    switch (One.Kind) {
    case Need::Signature:
      ++Module.Counts["authentications"];
      emitCall(B, "__hakc_authenticate",
               {signedFormOf(One.Where.Anchor), self()});
      return;
    case Need::Pass:
    case Need::Receive:
      return emitPassing(One);
    case Need::Call:
      return emitCallCheck(One);
    case Need::Inherited:
      return inherit(One);
    default:
      return emitAccess(One);
    }
  }

  /// It comes last, since it hides where each pointer came from.
  void useColours() {
    for (auto [Use, Coloured] : Rewrites)
      rewrite(Use, Coloured);
    Witnessed.followLoads();
    Kept.emit();
    Written.emit();
    for (auto [Parameter, Coloured] : Inherited)
      uncolourLaterUses(*Parameter, *Coloured);
    for (auto [Anchor, Coloured] : Checked)
      uncolourLaterUses(*Anchor, *Coloured);
  }
};

} // namespace

void hakc::checkAccesses(Unit &Module) {
  NeedsByFunction All;
  for (Function *F : Module.functions()) {
    All.emplace_back(F, findNeeds(Module, *F));
    placeAtDominators(Module, *F, All.back().second);
  }
  dropWhatCallersCheck(Module, All);
  // Each looks at its function before any of them has changed one.
  std::deque<Emitter> Emitters;
  for (auto &[F, Left] : All) {
    // A wrong signature is the cause of whatever else is wrong.
    std::stable_partition(Left.begin(), Left.end(), [](const Need &One) {
      return One.Kind == Need::Signature;
    });
    Emitters.emplace_back(Module, *F, Left);
  }
  for (auto [Checks, Entry] : zip(Emitters, All))
    for (const Need &One : Entry.second)
      Checks.emit(One);
  for (Emitter &Checks : Emitters)
    Checks.useColours();
}
