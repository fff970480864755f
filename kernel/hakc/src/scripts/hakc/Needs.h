// SPDX-License-Identifier: GPL-2.0-only
// A need is a use of a pointer that some check must precede.
#ifndef HAKC_NEEDS_H
#define HAKC_NEEDS_H

#include "Addresses.h"

namespace hakc {

/// An operand that is to have the pointer with its colour, as a check gives it.
struct ColouredUse {
  llvm::Use *Operand;
  int64_t Offset;
  uint64_t RawSize = 0; ///< What it writes, if an attacker may have aimed that.
};

struct Need {
  /// Of the first four, each also does what those after it do.
  enum KindOf {
    Access,    ///< A load or a store.
    Handover,  ///< A derived pointer is stored, passed or returned.
    Pass,      ///< Any other is stored, or leaves the compartment.
    Receive,   ///< It goes where its source will not be known.
    Range,     ///< A long copy, or a buffer that the kernel is given.
    Signature, ///< A pointer that was kept signed is more than compared.
    Call,      ///< It is called.
    Inherited, ///< Every caller has checked it, and passes it with its colour.
  } Kind;
  Address Where;
  llvm::Value *Size;
  llvm::Instruction *Before;
  unsigned How = 0;
  llvm::SmallVector<ColouredUse, 1> Uses = {};
};

using Needs = std::vector<Need>;
using NeedsByFunction = std::vector<std::pair<llvm::Function *, Needs>>;

/// It counts each access that needs no check, by its reason.
Needs findNeeds(Unit &Module, llvm::Function &F);

/// The two optimisations of the paper's section V-D.
void placeAtDominators(Unit &Module, llvm::Function &F, Needs &All);
void dropWhatCallersCheck(Unit &Module, NeedsByFunction &All);

} // namespace hakc

#endif
