// SPDX-License-Identifier: GPL-2.0-only
#include "Addresses.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace hakc;

using OffsetOf = Optional<int64_t>(GEPOperator &, const DataLayout &);

static Optional<int64_t> constantOffset(GEPOperator &Step,
                                        const DataLayout &Layout) {
  APInt Offset(64, 0);
  if (!Step.accumulateConstantOffset(Layout, Offset))
    return None;
  return Offset.getSExtValue();
}

/// The offset of a step to a member, or back to the struct around one. That
/// struct need not exist, since the cursor of a list ends at one around its
/// head.
static Optional<int64_t> memberOffset(GEPOperator &Step,
                                      const DataLayout &Layout) {
  Optional<int64_t> Offset = constantOffset(Step, Layout);
  bool IsWithinType =
      Offset && Step.getNumIndices() > 1 &&
      cast<Constant>(Step.getOperand(1))->isNullValue() &&
      uint64_t(*Offset) < Layout.getTypeAllocSize(Step.getSourceElementType());
  return IsWithinType || (Offset && *Offset <= 0) ? Offset : None;
}

static Address anchoredBy(OffsetOf *Measure, Value *Pointer,
                          const DataLayout &Layout) {
  Address Found{Pointer, 0};
  for (;; Found.Anchor = cast<User>(Found.Anchor)->getOperand(0)) {
    if (isa<BitCastOperator>(Found.Anchor))
      continue;
    auto *Step = dyn_cast<GEPOperator>(Found.Anchor);
    Optional<int64_t> Offset = Step ? Measure(*Step, Layout) : None;
    if (!Offset)
      return Found;
    Found.Offset += *Offset;
  }
}

Address hakc::anchored(Value *Pointer, const DataLayout &Layout) {
  return anchoredBy(constantOffset, Pointer, Layout);
}

Address hakc::anchoredInType(Value *Pointer, const DataLayout &Layout) {
  return anchoredBy(memberOffset, Pointer, Layout);
}

static bool endsInFlexibleArray(Type *T) {
  while (T->isStructTy() && T->getStructNumElements())
    T = T->subtypes().back();
  return T->isArrayTy() && !T->getArrayNumElements();
}

Optional<uint64_t> hakc::sizeOfVariable(Value *Base, const DataLayout &Layout) {
  uint64_t Size = 0;
  if (auto *Local = dyn_cast<AllocaInst>(Base))
    Size =
        Local->getAllocationSizeInBits(Layout).getValueOr(TypeSize::Fixed(0)) /
        8;
  auto *Global = dyn_cast<GlobalVariable>(Base);
  if (Global && Global->getValueType()->isSized() &&
      !endsInFlexibleArray(Global->getValueType()))
    Size = Layout.getTypeAllocSize(Global->getValueType());
  return Size ? Optional<uint64_t>(Size) : None;
}

static bool isStep(Value *V) {
  return isa<GEPOperator>(V) || isa<BitCastOperator>(V) || isa<FreezeInst>(V);
}

static bool isChoice(Value *V) { return isa<PHINode>(V) || isa<SelectInst>(V); }

/// \p Pointer, and each pointer that it may be computed from.
static SmallSetVector<Value *, 8> sourcesOf(Value *Pointer) {
  SmallSetVector<Value *, 8> Found;
  Found.insert(Pointer);
  for (size_t I = 0; I < Found.size(); ++I)
    if (isStep(Found[I]) || isChoice(Found[I]))
      for (Value *Operand : cast<User>(Found[I])->operands())
        if (Operand->getType()->isPointerTy())
          Found.insert(Operand);
  return Found;
}

bool hakc::isDerived(Value *Anchor, const DataLayout &Layout) {
  return any_of(sourcesOf(Anchor), [&](Value *Source) {
    auto *Step = dyn_cast<GEPOperator>(Source);
    Optional<int64_t> Offset = Step ? constantOffset(*Step, Layout) : 0;
    return !Offset || (*Offset && sourcesOf(Step->getOperand(0)).count(Step));
  });
}

bool hakc::mayBeCursor(Value *Anchor, const DataLayout &Layout) {
  return any_of(sourcesOf(Anchor), [&](Value *Source) {
    return isa<Constant>(Source) ? isa<ConstantExpr>(Source)
                                 : anchored(Source, Layout).Offset < 0;
  });
}

Value *Bases::of(Value *Pointer) {
  while (isStep(Pointer))
    Pointer = cast<User>(Pointer)->getOperand(0);
  if (!isChoice(Pointer) || !isDerived(Pointer, Layout))
    return Pointer;
  if (Value *Known = Followers.lookup(Pointer))
    return Known;
  auto Origins = sourcesOf(Pointer);
  Origins.remove_if([](Value *V) { return isStep(V) || isChoice(V); });
  if (Origins.size() == 1)
    return Origins.front();

  auto *Choice = cast<Instruction>(Pointer);
  Instruction *Follower = Choice->clone();
  Follower->insertAfter(Choice);
  Followers[Pointer] = Follower;
  auto *Merge = dyn_cast<PHINode>(Follower);
  SmallDenseMap<Instruction *, Value *> ByEdge;
  for (Use &Input : Follower->operands()) {
    if (!Input->getType()->isPointerTy())
      continue;
    Value *Base = of(Input);
    IRBuilder<> B(Merge ? Merge->getIncomingBlock(Input)->getTerminator()
                        : Follower);
    Base = B.CreateBitCast(Base, Input->getType());
    // A block that comes in twice must bring the same value.
    Input.set(Merge
                  ? ByEdge.try_emplace(&*B.GetInsertPoint(), Base).first->second
                  : Base);
  }
  return Follower;
}
