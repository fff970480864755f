// SPDX-License-Identifier: GPL-2.0-only
// A pointer's origin is the value that it was computed from, and its source is
// where that value came from. They tell the runtime what has been handed over.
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

/// The slot that \p Origin was loaded from, a constant HAKC_FROM_KERNEL, or
/// null if the kernel cannot have handed it over here.
llvm::Value *sourceOf(const Unit &Module, llvm::Value *Origin);
bool mayBeHanded(const Unit &Module, llvm::Value *Pointer);

/// Whether no fault in the compartment could have changed \p Pointer.
bool isGenuine(const Unit &Module, llvm::Value *Pointer);

bool isCurrentTask(llvm::Value *Origin);

/// Whether it is in a local variable that a function of the kernel is given.
bool isInFilledLocal(const Unit &Module, llvm::Value *Address);

/// Whether its function, or one that it calls, does more than compare it.
bool isFollowed(const Unit &Module, llvm::Value &Pointer);

} // namespace hakc

#endif
