// SPDX-License-Identifier: GPL-2.0-only
// Where an address comes from.
#ifndef HAKC_ADDRESSES_H
#define HAKC_ADDRESSES_H

#include "Hakc.h"

namespace hakc {

/// A member lies with its struct, so one check of the anchor serves them all.
struct Address {
  llvm::Value *Anchor;
  int64_t Offset;
};

Address anchored(llvm::Value *Pointer, const llvm::DataLayout &Layout);

/// Whether an index, a loop or a long step has moved it from its base.
bool isDerived(llvm::Value *Anchor, const llvm::DataLayout &Layout);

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
