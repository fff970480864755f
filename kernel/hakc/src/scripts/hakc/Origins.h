// SPDX-License-Identifier: GPL-2.0-only
// A pointer's origin is the value that it was computed from.
#ifndef HAKC_ORIGINS_H
#define HAKC_ORIGINS_H

#include "Hakc.h"

#include "llvm/ADT/SetVector.h"

namespace hakc {

/// What lies on the way from an origin to a pointer.
struct Path {
  bool IsPerCPU = false, HasCPUOffset = false;

  /// Whether the pointer is still an offset, and no address.
  bool isPerCPUOffset() const { return IsPerCPU && !HasCPUOffset; }
};

/// Goes back to an origin, or to a choice between several.
llvm::Value *stripSteps(llvm::Value *V, Path &Passed);

struct Origins : Path {
  llvm::SmallSetVector<llvm::Value *, 4> All;

  explicit Origins(llvm::Value *Pointer);
};

bool isCurrentTask(llvm::Value *Origin);

/// Whether \p Slot is always in a local variable, or in a clique's global one.
bool isPrivate(const Unit &Module, llvm::Value *Slot);

/// Calls \p Visit with each use of \p Start that is no mere step, in its own
/// function and in those of the compartment that it is passed to.
void forEachUse(const Unit &Module, llvm::Value *Start,
                llvm::function_ref<void(llvm::Use &)> Visit);

/// Whether its function, or one that it calls, does more than compare it.
bool isFollowed(const Unit &Module, llvm::Value &Pointer);

} // namespace hakc

#endif
