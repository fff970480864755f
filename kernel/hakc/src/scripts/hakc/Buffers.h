// SPDX-License-Identifier: GPL-2.0-only
// The functions of the kernel whose use of a buffer the compiler knows.
#ifndef HAKC_BUFFERS_H
#define HAKC_BUFFERS_H

#include "Hakc.h"

namespace hakc {

/// Which arguments of a function are buffers, by a bit each, and which is their
/// length. One that frees has none, and only its object's start is checked.
struct Buffers {
  unsigned Arguments = 0;
  llvm::Optional<unsigned> Length;
  bool FillsFirst = false;

  bool has(const llvm::Use &Argument) const {
    return Argument.getOperandNo() < 8 &&
           Arguments >> Argument.getOperandNo() & 1;
  }
};

Buffers buffersOf(const llvm::CallBase &Call);

/// Whether the call writes anything but zeros there.
bool isFilledBy(const llvm::CallBase &Call, const llvm::Use &Argument);

/// The same, unless it only copies a fixed size, as an assignment does.
bool writesRaw(const llvm::CallBase &Call, const llvm::Use &Argument);

} // namespace hakc

#endif
