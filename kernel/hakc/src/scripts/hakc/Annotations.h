// SPDX-License-Identifier: GPL-2.0-only
// What the source says of a pointer, and the optimiser would forget. Each is
// kept as a call of a function with this name, which returns its argument.
#ifndef HAKC_ANNOTATIONS_H
#define HAKC_ANNOTATIONS_H

#include "Hakc.h"

namespace hakc {

/// A process chose its value, so it must never be granted.
constexpr llvm::StringLiteral UserPointer = "hakc.is.user";
constexpr llvm::StringLiteral PerCPUPointer = "hakc.is.percpu";
/// The kernel set it, though it may be in a clique's memory.
constexpr llvm::StringLiteral HandedPointer = "hakc.is.handed";
/// It is a struct page, from which the page's address is about to be computed.
constexpr llvm::StringLiteral PagePointer = "hakc.is.page";

/// The annotation that \p V is, or an empty name.
llvm::StringRef annotationOf(const llvm::Value *V);

} // namespace hakc

#endif
