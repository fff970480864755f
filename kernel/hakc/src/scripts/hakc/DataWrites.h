// SPDX-License-Identifier: GPL-2.0-only
#ifndef HAKC_DATA_WRITES_H
#define HAKC_DATA_WRITES_H

#include "Hakc.h"

namespace hakc {

/// The stores of numbers and the fixed copies that may write a whole word. They
/// are found before any check is added, and emitted once slots have colours.
class DataWrites {
public:
  DataWrites(Unit &Module, llvm::Function &F);
  void emit();

private:
  void emitStore(llvm::StoreInst &Store);
  void emitCopy(llvm::CallBase &Copy);

  Unit &Module;
  std::vector<llvm::Instruction *> All;
};

} // namespace hakc

#endif
