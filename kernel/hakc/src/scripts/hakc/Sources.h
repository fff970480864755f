// SPDX-License-Identifier: GPL-2.0-only
// A pointer's source is where its origin came from. It tells the runtime
// whether the pointer has been handed over.
#ifndef HAKC_SOURCES_H
#define HAKC_SOURCES_H

#include "Origins.h"

namespace hakc {

/// The slot that \p Origin was loaded from, a constant HAKC_FROM_KERNEL, or
/// null if the kernel cannot have handed it over here.
llvm::Value *sourceOf(const Unit &Module, llvm::Value *Origin);
bool mayBeHanded(const Unit &Module, llvm::Value *Pointer);

/// Whether no fault in the compartment could have changed \p Pointer.
bool isGenuine(const Unit &Module, llvm::Value *Pointer);

/// Whether it is in a local variable that a function of the kernel is given.
bool isInFilledLocal(const Unit &Module, llvm::Value *Address);

/// Whether it is in a struct that a gate took by value. That may hold a pointer
/// of a process instead, so only a use shows that it is the kernel's.
bool isPartOfArgument(const Unit &Module, llvm::Value *Origin);

/// Whether it is a number that a gate took. It may stand for a pointer of a
/// process, as the argument of ioctl() does, and the cast leaves no sign.
bool isNumberFromGate(const Unit &Module, llvm::Value *Pointer);

} // namespace hakc

#endif
