// SPDX-License-Identifier: GPL-2.0-only
// Finds where pointers can be kept signed. The kernel must never meet one, so
// these are places that only the module's own loads and stores can reach.
#include "Marks.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace hakc;

/// It is empty unless the policy lists the struct and the member has pointers.
static std::string placeOf(const Unit &File, StructType *Struct,
                           unsigned Index) {
  StringRef Tag = Struct->hasName() ? Struct->getName() : "";
  if (!Tag.consume_front("struct.") ||
      !holdsPointers(Struct->getElementType(Index)) ||
      none_of(File.Cliques, [&](const Clique *One) {
        return contains(One->Parent->Signed, Tag);
      }))
    return "";
  return (Tag + "." + Twine(Index)).str();
}

static std::string placeOf(const Unit &File, GEPOperator &Address) {
  std::string Place;
  for (auto Step = gep_type_begin(Address); Step != gep_type_end(Address);
       ++Step)
    if (StructType *Struct = Step.getStructTypeOrNull())
      Place = placeOf(File, Struct,
                      cast<ConstantInt>(Step.getOperand())->getZExtValue());
  return Place;
}

/// An initialiser's pointers have no signature. With no value, any may be set.
static void exposeInitialised(Unit &File, Type *T, Constant *Value) {
  if (!T->isAggregateType() || (Value && Value->isNullValue()))
    return;
  auto *Struct = dyn_cast<StructType>(T);
  unsigned Count = Struct  ? Struct->getNumElements()
                   : Value ? T->getArrayNumElements()
                           : 1;
  for (unsigned I = 0; I < Count; ++I) {
    Constant *Part = Value ? Value->getAggregateElement(I) : nullptr;
    std::string Place = Struct ? placeOf(File, Struct, I) : "";
    if (!Place.empty() && !(Part && Part->isNullValue()))
      File.note("exposed", Place);
    exposeInitialised(File, T->getContainedType(Struct ? I : 0), Part);
  }
}

/// clang gives some initialisers a type of their own, which hides the members.
static void exposeIfUntyped(Unit &File, Value *Typed, Value *Other) {
  auto *Struct =
      dyn_cast<StructType>(Other->getType()->getPointerElementType());
  if (Struct && Struct->isLiteral())
    exposeInitialised(File, Typed->getType()->getPointerElementType(), nullptr);
}

/// The cast of a global's first member has been folded into one of the global.
static void exposeIfFolded(Unit &File, Operator &Cast) {
  Type *T = Cast.getOperand(0)->getType()->getPointerElementType();
  Type *Seen = Cast.getType()->getPointerElementType();
  if (!isa<Constant>(Cast) || !(Seen->isPointerTy() || Seen->isIntegerTy(64)))
    return;
  for (; T->isAggregateType() && T->getNumContainedTypes();
       T = T->getContainedType(0))
    if (auto *Struct = dyn_cast<StructType>(T))
      if (std::string Place = placeOf(File, Struct, 0); !Place.empty())
        File.note("exposed", Place);
}

static void collectAddresses(Value *V, SetVector<Operator *> &Found) {
  auto *Computed = dyn_cast<Operator>(V);
  if (Computed && Found.insert(Computed) && isa<ConstantExpr>(V))
    for (Value *Operand : Computed->operands())
      collectAddresses(Operand, Found);
}

void hakc::markMembers(Unit &File) {
  for (GlobalVariable &Variable : File.M.globals())
    if (Variable.hasInitializer())
      exposeInitialised(File, Variable.getValueType(),
                        Variable.getInitializer());

  SetVector<Operator *> Addresses;
  for (Function &F : File.M)
    for (Instruction &I : instructions(F)) {
      for (Value *Operand : I.operands())
        collectAddresses(Operand, Addresses);
      if (auto *Copy = dyn_cast<MemTransferInst>(&I))
        exposeIfUntyped(File, Copy->getDest(), Copy->getSource());
    }

  MapVector<Instruction *, std::string> Marked;
  for (Operator *Address : Addresses) {
    if (isa<BitCastOperator>(Address) && Address->getType()->isPointerTy()) {
      exposeIfFolded(File, *Address);
      exposeIfUntyped(File, Address, Address->getOperand(0));
      exposeIfUntyped(File, Address->getOperand(0), Address);
    }
    auto *Member = dyn_cast<GEPOperator>(Address);
    std::string Place = Member ? placeOf(File, *Member) : "";
    if (Place.empty())
      continue;
    File.note("struct", StringRef(Place).split('.').first);
    SmallVector<Instruction *> Accesses;
    if (!collectAccesses(Member, Accesses)) {
      File.note("exposed", Place);
      continue;
    }
    for (Instruction *Access : Accesses)
      Marked[Access] = Place;
  }
  for (auto &[Access, Place] : Marked)
    markAccess(*Access, Place);
}

static void listSetPointers(Constant *Slot, Constant *Value,
                            std::vector<Constant *> &Slots) {
  if (Value->isNullValue())
    return;
  Type *T = Value->getType();
  if (T->isPointerTy())
    return Slots.push_back(Slot);
  IRBuilder<> B(T->getContext());
  for (unsigned I = 0; I < T->getArrayNumElements(); ++I)
    listSetPointers(cast<Constant>(B.CreateConstGEP2_32(T, Slot, 0, I)),
                    Value->getAggregateElement(I), Slots);
}

void hakc::markVariables(Unit &Module) {
  std::vector<Constant *> Slots;
  for (GlobalVariable &Variable : Module.M.globals()) {
    if (!isColoured(Module, Variable) || Variable.isConstant() ||
        !holdsPointers(Variable.getValueType()))
      continue;
    SmallVector<Instruction *> Accesses;
    Variable.removeDeadConstantUsers();
    if (!collectAccesses(&Variable, Accesses)) {
      ++Module.Counts["places_exposed"];
      continue;
    }
    ++Module.Counts["places_signed"];
    for (Instruction *Access : Accesses)
      markAccess(*Access, Variable.getName());
    listSetPointers(&Variable, Variable.getInitializer(), Slots);
  }
  addTable(Module, HAKC_POINTERS, Slots);
}
