// SPDX-License-Identifier: MIT
// Follows private pointers through a function, from DOM_PRIV and from the
// private heap, to the places in memory that hold them. A load from such a place
// must give the domain's own pointer, as if the place were annotated.
#include "Capacity.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"

#include <map>

using namespace llvm;
using namespace capacity;

namespace {

/// The steps that lead to an address, so that each `a->b->c` is one place.
using Path = std::vector<const void *>;

/// Of instructions, in which only the way back in a loop leads to an earlier one.
using Order = DenseMap<const Instruction *, unsigned>;

struct Place {
  SmallVector<StoreInst *> Stores;
  SmallVector<Instruction *> Authentications;
};

/// A mixture of two origins has the later of them.
enum class Origin { Null, Private, Unknown };

} // namespace

static Path pathTo(const Value *Address) {
  Path Steps;
  for (;; Address = cast<User>(Address)->getOperand(0)) {
    if (const auto *Member = dyn_cast<GEPOperator>(Address)) {
      Steps.push_back(Member->getSourceElementType());
      for (const Value *Index : Member->indices())
        Steps.push_back(Index);
    } else if (isa<LoadInst>(Address)) {
      Steps.push_back(nullptr);
    } else if (!isa<BitCastOperator>(Address) && !markOf(Address)) {
      Steps.push_back(Address);
      return Steps;
    }
  }
}

static bool isPrivateAllocation(const Value *V) {
  const auto *Call = dyn_cast<CallInst>(V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && (Callee->getName() == "capac_malloc" ||
                    Callee->getName() == "capac_realloc");
}

static Origin originOf(const Value *V, SmallPtrSetImpl<const Value *> &Seen) {
  if (isa<ConstantPointerNull>(V) || isa<UndefValue>(V) ||
      !Seen.insert(V).second)
    return Origin::Null;
  if (isPrivateAllocation(V) || markOf(V) == Mark::RequireOwn)
    return Origin::Private;
  if (isa<BitCastInst>(V) || isa<GetElementPtrInst>(V) ||
      markOf(V) == Mark::Sign)
    return originOf(cast<User>(V)->getOperand(0), Seen);
  if (!isa<PHINode>(V) && !isa<SelectInst>(V))
    return Origin::Unknown;
  Origin Mixture = Origin::Null;
  for (const Value *Choice : cast<User>(V)->operands())
    if (Choice->getType()->isPointerTy())
      Mixture = std::max(Mixture, originOf(Choice, Seen));
  return Mixture;
}

/// None counts if the function also puts another kind of pointer there.
static SmallVector<StoreInst *> privateStoresTo(const Place &Where) {
  SmallVector<StoreInst *> Private;
  for (StoreInst *Store : Where.Stores) {
    SmallPtrSet<const Value *, 16> Seen;
    Origin Stored = originOf(Store->getValueOperand(), Seen);
    if (Stored == Origin::Unknown)
      return {};
    if (Stored == Origin::Private)
      Private.push_back(Store);
  }
  return Private;
}

/// A load before the first private store may still find an ambient pointer, and
/// so may one in the next round of a loop, which can be at another object.
static bool markLoadsFrom(Place &Where, const Order &Number) {
  SmallVector<StoreInst *> Stores = privateStoresTo(Where);
  size_t Unmarked = Where.Authentications.size();
  erase_if(Where.Authentications, [&](Instruction *Loaded) {
    if (none_of(Stores, [&](StoreInst *Store) {
          return Number.lookup(Store) < Number.lookup(Loaded) &&
                 isPotentiallyReachable(Store, Loaded);
        }))
      return false;
    markResult(*Loaded, Mark::RequireOwn);
    return true;
  });
  return Where.Authentications.size() < Unmarked;
}

static bool isAnnotated(const Value *Loaded) {
  return any_of(Loaded->users(), [](const User *U) {
    return markOf(U) == Mark::RequireOwn ||
           (isa<BitCastInst>(U) && isAnnotated(U));
  });
}

void capacity::spreadPrivacy(Function &F) {
  if (none_of(instructions(F), [](const Instruction &I) {
        return isPrivateAllocation(&I) || markOf(&I) == Mark::RequireOwn;
      }))
    return;
  std::map<Path, Place> Places;
  for (Instruction &I : instructions(F)) {
    if (auto *Store = dyn_cast<StoreInst>(&I))
      Places[pathTo(Store->getPointerOperand())].Stores.push_back(Store);
    if (markOf(&I) != Mark::Authenticate || isAnnotated(&I))
      continue;
    if (auto *Load = dyn_cast<LoadInst>(I.getOperand(0)->stripPointerCasts()))
      Places[pathTo(Load->getPointerOperand())].Authentications.push_back(&I);
  }
  Order Number;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      Number.try_emplace(&I, Number.size());
  for (bool Spread = true; Spread;) {
    Spread = false;
    for (auto &[Steps, Where] : Places)
      Spread |= markLoadsFrom(Where, Number);
  }
}
