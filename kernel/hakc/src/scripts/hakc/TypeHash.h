// SPDX-License-Identifier: GPL-2.0-only
#ifndef HAKC_TYPE_HASH_H
#define HAKC_TYPE_HASH_H

#include "llvm/IR/DerivedTypes.h"

namespace hakc {

/// The word that stands before each function of this type. It goes by the names
/// of structs, so it must be taken before files are joined, which renames some.
uint32_t typeHash(llvm::FunctionType *T);

} // namespace hakc

#endif
