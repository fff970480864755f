// SPDX-License-Identifier: GPL-2.0-only
// Brings a pointer's origin and source to the place of its check.
#ifndef HAKC_WITNESSES_H
#define HAKC_WITNESSES_H

#include "Needs.h"
#include "Sources.h"

#include "llvm/IR/Dominators.h"

namespace hakc {

struct Witness {
  llvm::Value *Origin, *Source;
};

/// A source is judged only when a fast path fails, which costs nothing until
/// then. But a call may free the slot or the object, and that would change the
/// answer. So a pointer that is checked after a call is received before it.
class Witnesses {
public:
  Witnesses(Unit &Module, llvm::Function &F, const Needs &All);

  Witness of(llvm::Value *Pointer, llvm::Instruction &Place);

  /// A load's slot is best named by the pointer that the load now uses.
  void followLoads();

  const llvm::DominatorTree &dominators() const { return Tree; }

private:
  Witness of(llvm::Value *Pointer, llvm::Instruction &Place, Path Passed);
  Witness ofChoice(llvm::Instruction &Choice, Path Passed);
  void receiveEarly(llvm::Instruction &Origin, llvm::Instruction &Place,
                    Path Passed);

  Unit &Module;
  llvm::DominatorTree Tree;
  llvm::DenseMap<llvm::Value *, llvm::SmallVector<llvm::Instruction *>>
      Received;
  llvm::DenseMap<llvm::Value *, Witness> Followers;
  std::vector<std::pair<llvm::Instruction *, llvm::LoadInst *>> Slots;
};

} // namespace hakc

#endif
