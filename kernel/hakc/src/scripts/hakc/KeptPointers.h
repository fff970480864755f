// SPDX-License-Identifier: GPL-2.0-only
#ifndef HAKC_KEPT_POINTERS_H
#define HAKC_KEPT_POINTERS_H

#include "Hakc.h"

namespace hakc {

/// The loads and stores of pointers that may be in a clique's memory. They are
/// found before any check is added, and emitted once each slot has its colour.
class KeptPointers {
public:
  KeptPointers(Unit &Module, llvm::Function &F);
  void emit();

private:
  struct Kept {
    llvm::Use *Slot;
    llvm::Value *Pointer;
    bool IsPerCPU, IsInOwnVariable;
  };

  void addLoad(llvm::LoadInst &Load);
  void addStore(llvm::Use &Slot, llvm::Value *Stored);

  Unit &Module;
  std::vector<Kept> All;
};

} // namespace hakc

#endif
