// SPDX-License-Identifier: GPL-2.0-only
// A need is a use of a pointer that some check must precede.
#ifndef HAKC_NEEDS_H
#define HAKC_NEEDS_H

#include "Addresses.h"

namespace hakc {

struct Need {
  enum KindOf {
    Access,    ///< A load or a store.
    Range,     ///< A long copy, or a buffer that the kernel is given.
    Handover,  ///< A derived pointer is stored, passed or returned.
    Signature, ///< A pointer that was kept signed is more than compared.
  } Kind;
  Address Where;
  llvm::Value *Size;
  llvm::Instruction *Before;
};

using Needs = std::vector<Need>;
using NeedsByFunction = std::vector<std::pair<llvm::Function *, Needs>>;

/// It counts each access that needs no check, by its reason.
Needs findNeeds(Unit &Module, llvm::Function &F);

/// The size of a local or global variable, if \p Base is one and it is known.
llvm::Optional<uint64_t> sizeOfVariable(llvm::Value *Base,
                                        const llvm::DataLayout &Layout);

/// The two optimisations of the paper's section V-D.
void placeAtDominators(Unit &Module, llvm::Function &F, Needs &All);
void dropWhatCallersCheck(Unit &Module, NeedsByFunction &All);

} // namespace hakc

#endif
