// SPDX-License-Identifier: GPL-2.0-only
// A mark stands for the signing or stripping of a pointer that is kept in a
// certain member or variable. Until it is lowered, it is a call of a function
// that is named for that place.
#ifndef HAKC_MARKS_H
#define HAKC_MARKS_H

#include "Hakc.h"

namespace hakc {

/// Adds the loads and stores at an address. It returns false if the address has
/// any other use, since code with no marks might then reach the pointer.
bool collectAccesses(llvm::Value *Address,
                     llvm::SmallVectorImpl<llvm::Instruction *> &Accesses);

llvm::Value *emitMark(llvm::IRBuilder<> &B, const llvm::Twine &Name,
                      llvm::Value *Input);
void dropMarks(llvm::Function &Mark);

/// Passes what is loaded or stored through the mark of that name.
void wrapAccess(llvm::Instruction &Access, const llvm::Twine &Name);
void markAccess(llvm::Instruction &Access, llvm::StringRef Place);

/// Whether it is a pointer, or an array of them.
bool holdsPointers(llvm::Type *T);

} // namespace hakc

#endif
