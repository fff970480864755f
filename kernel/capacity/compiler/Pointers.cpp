// SPDX-License-Identifier: MIT
// Finds each load and store of a pointer, in the IR as clang wrote it.
//
// A pointer is signed in memory and raw in a register. Its signature does not
// cover the place where it is, so bytes may be copied without a look at them.
#include "Capacity.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace capacity;

static bool isStructNamed(const Type *T, StringRef Prefix) {
  const auto *Struct = dyn_cast<StructType>(T);
  return Struct && Struct->hasName() && Struct->getName().startswith(Prefix);
}

static bool beginsWithPointer(Type *T) {
  while (T->isAggregateType() && T->getNumContainedTypes() &&
         !isStructNamed(T, "union."))
    T = T->getContainedType(0);
  return T->isPointerTy();
}

/// clang does an atomic operation on a pointer through a cast to an integer.
static bool isPointerAccess(Value *Address, Type *T) {
  if (T->isPointerTy())
    return true;
  auto *Cast = dyn_cast<BitCastOperator>(Address);
  if (!Cast || !T->isIntegerTy(64))
    return false;
  Type *Declared = Cast->getSrcTy()->getPointerElementType();
  // The address of a global's first member has been folded into the global's.
  if (isa<Constant>(Address))
    return beginsWithPointer(Declared);
  return Declared->isPointerTy();
}

/// The back end writes a va_list and the arguments, and signs neither.
static bool isVariadicState(const Value *Address) {
  if (const auto *Member = dyn_cast<GEPOperator>(Address))
    return isStructNamed(Member->getSourceElementType(), "struct.__va_list");
  return isa<PHINode>(Address) && Address->getName().startswith("vaargs.addr");
}

/// A small struct or union is passed as its bytes, which may hold no pointer.
static bool isCoercion(const Instruction &I) {
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return Store->getValueOperand()->getName().startswith("coerce.val.ip");
  return I.hasOneUse() && I.user_back()->getName().startswith("coerce.val.pi");
}

static bool collectScalarAccesses(Value *Address,
                                  SmallVectorImpl<Instruction *> &Accesses) {
  return all_of(Address->users(), [&](User *U) {
    auto *I = cast<Instruction>(U);
    if (isa<BitCastInst>(I) || isa<GetElementPtrInst>(I))
      return !I->getName().startswith("coerce.dive") &&
             collectScalarAccesses(I, Accesses);
    if (I->isLifetimeStartOrEnd())
      return true;
    Accesses.push_back(I);
    return getLoadStorePointerOperand(I) == Address &&
           !getLoadStoreType(I)->isAggregateType() &&
           !I->isVolatile();
  });
}

/// So that a local union can show a pointer as a number. The optimizer keeps
/// such a union in a register.
static void exemptIfLocalUnion(AllocaInst &Local,
                               SmallPtrSetImpl<Instruction *> &Exempt) {
  SmallVector<Instruction *> Accesses;
  if (isStructNamed(Local.getAllocatedType(), "union.") &&
      Local.getAllocationSizeInBits(Local.getModule()->getDataLayout()) ==
          TypeSize::Fixed(64) &&
      collectScalarAccesses(&Local, Accesses))
    Exempt.insert(Accesses.begin(), Accesses.end());
}

static void markOperand(Instruction &I, unsigned Index) {
  IRBuilder<> B(&I);
  I.setOperand(Index, emitMark(B, Mark::Sign, I.getOperand(Index)));
}

/// Gives each user of a value what \p Change makes of it.
static void changeResult(Instruction &I,
                         function_ref<Value *(IRBuilder<> &)> Change) {
  SmallVector<Use *> Uses(make_pointer_range(I.uses()));
  IRBuilder<> B(I.getNextNode());
  Value *Changed = Change(B);
  for (Use *U : Uses)
    U->set(Changed);
}

void capacity::markResult(Instruction &I, Mark Kind) {
  changeResult(I, [&](IRBuilder<> &B) { return emitMark(B, Kind, &I); });
}

static void markAtomic(Instruction &I) {
  if (!isPointerAccess(I.getOperand(0), I.getOperand(1)->getType()))
    return;
  markOperand(I, 1);
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I)) {
    if (Update->getOperation() != AtomicRMWInst::Xchg)
      reject(*I.getFunction(), "a signed pointer allows no atomic arithmetic. "
                               "Use a compare-and-exchange loop.");
    markResult(I, Mark::Authenticate);
    return;
  }
  markOperand(I, 2);
  changeResult(I, [&](IRBuilder<> &B) {
    Value *Old = emitMark(B, Mark::Authenticate, B.CreateExtractValue(&I, 0));
    return B.CreateInsertValue(&I, Old, 0);
  });
}

/// With its tag gone, a pointer that anyone could write reaches nothing private.
static void dropTag(Instruction &Load) {
  changeResult(Load, [&](IRBuilder<> &B) {
    Value *Bits = B.CreateBitOrPointerCast(&Load, B.getInt64Ty());
    return B.CreateBitOrPointerCast(B.CreateAnd(Bits, ~0ULL >> 8),
                                    Load.getType());
  });
}

void capacity::markPointers(Function &F, const Annotations &Annotated) {
  SmallVector<Instruction *> Instructions(make_pointer_range(instructions(F)));
  SmallVector<AllocaInst *> Variables;
  SmallPtrSet<Instruction *, 32> Exempt;
  for (Instruction &I : F.getEntryBlock()) {
    auto *Local = dyn_cast<AllocaInst>(&I);
    if (!Local)
      continue;
    if (Local->isStaticAlloca() && isAllocaPromotable(Local)) {
      Variables.push_back(Local);
      for (User *U : Local->users())
        Exempt.insert(cast<Instruction>(U));
    } else {
      exemptIfLocalUnion(*Local, Exempt);
    }
  }

  for (Instruction *I : Instructions) {
    if (isa<AtomicRMWInst>(I) || isa<AtomicCmpXchgInst>(I))
      markAtomic(*I);
    Value *Address = getLoadStorePointerOperand(I);
    if (!Address || !isPointerAccess(Address, getLoadStoreType(I)) ||
        isVariadicState(Address) || isCoercion(*I))
      continue;
    bool IsRaw = Annotated.Raw.count(I), IsSigned = !IsRaw && !Exempt.count(I);
    if (isa<StoreInst>(I)) {
      if (IsSigned)
        markOperand(*I, 0);
      continue;
    }
    // Each of these goes between the load and the one before.
    if (Annotated.Private.count(I))
      markResult(*I, Mark::RequireOwn);
    if (IsSigned)
      markResult(*I, Mark::Authenticate);
    if (IsRaw)
      dropTag(*I);
  }

  // At -O0 too. They become registers, whose spills are protected later.
  DominatorTree Dominators(F);
  PromoteMemToReg(Variables, Dominators);
}
