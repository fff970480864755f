// SPDX-License-Identifier: MIT
// Lists the pointers in globals' initialisers, which the C library signs at the
// start. It then makes the constant ones read-only again.
#include "Capacity.h"

#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

static void findPointers(const DataLayout &Layout, Constant &Value,
                         uint64_t Offset, SmallVectorImpl<uint64_t> &Offsets) {
  if (Value.isNullValue() || isa<UndefValue>(Value))
    return;
  if (Value.getType()->isPointerTy())
    Offsets.push_back(Offset);
  if (!isa<ConstantAggregate>(Value))
    return;
  auto *Struct = dyn_cast<StructType>(Value.getType());
  for (unsigned I = 0; I < Value.getNumOperands(); ++I) {
    auto &Part = *cast<Constant>(Value.getOperand(I));
    uint64_t Within = Struct
                          ? Layout.getStructLayout(Struct)->getElementOffset(I)
                          : I * Layout.getTypeAllocSize(Part.getType());
    findPointers(Layout, Part, Offset + Within, Offsets);
  }
}

void capacity::listGlobalPointers(Module &M) {
  Type *Word = Type::getInt64Ty(M.getContext());
  SmallVector<Constant *> Slots;
  for (GlobalVariable &Global : M.globals()) {
    if (Global.isDeclarationForLinker() || Global.getName().startswith("llvm.") ||
        Global.getSection() == "llvm.metadata")
      continue;
    SmallVector<uint64_t> Offsets;
    findPointers(M.getDataLayout(), *Global.getInitializer(), 0, Offsets);
    if (Offsets.empty())
      continue;
    if (Global.isThreadLocal()) {
      M.getContext().emitError(
          "capacity: the thread-local " + Global.getName() +
          " starts with a pointer that is not NULL. Set it at run time.");
      continue;
    }
    if (Global.isConstant() && !Global.hasSection())
      Global.setSection(".data.rel.ro");
    Global.setConstant(false);
    Global.setExternallyInitialized(true);
    for (uint64_t Offset : Offsets)
      Slots.push_back(
          ConstantExpr::getAdd(ConstantExpr::getPtrToInt(&Global, Word),
                               ConstantInt::get(Word, Offset)));
  }
  if (Slots.empty())
    return;

  auto *Table = ArrayType::get(Word, Slots.size());
  auto *List = new GlobalVariable(M, Table, true, GlobalValue::PrivateLinkage,
                                  ConstantArray::get(Table, Slots));
  List->setSection("capacity_slots");
  List->setAlignment(Align(8));
  appendToUsed(M, List);
}
