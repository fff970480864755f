// SPDX-License-Identifier: GPL-2.0-only
// Where an address comes from.
#ifndef HAKC_ADDRESSES_H
#define HAKC_ADDRESSES_H

#include "Hakc.h"

namespace hakc {

/// One check of the anchor serves whatever lies at a constant offset from it.
struct Address {
  llvm::Value *Anchor;
  int64_t Offset;
};

Address anchored(llvm::Value *Pointer, const llvm::DataLayout &Layout);

/// The same, but it stops at a step that may lead out of its type.
Address anchoredInType(llvm::Value *Pointer, const llvm::DataLayout &Layout);

/// The size of a local or global variable, if \p Base is one and it is known.
llvm::Optional<uint64_t> sizeOfVariable(llvm::Value *Base,
                                        const llvm::DataLayout &Layout);

/// Whether an index or a loop has moved it from its base.
bool isDerived(llvm::Value *Anchor, const llvm::DataLayout &Layout);

/// Whether it may lie outside the object that its members are in, as the cursor
/// of a list does at the head.
bool mayBeCursor(llvm::Value *Anchor, const llvm::DataLayout &Layout);

/// Finds the pointer from which another was derived. Where that depends on the
/// path, it adds instructions that follow it.
class Bases {
  const llvm::DataLayout &Layout;
  llvm::DenseMap<llvm::Value *, llvm::Value *> Followers;

public:
  explicit Bases(const llvm::DataLayout &Layout) : Layout(Layout) {}
  llvm::Value *of(llvm::Value *Pointer);
};

} // namespace hakc

#endif
