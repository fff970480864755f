// SPDX-License-Identifier: MIT
// Gives one of LevelDB's threads a tile of its own, and its stack in that tile.
#ifndef OWN_TILE_H_
#define OWN_TILE_H_

#include <err.h>

#include "utiles.h"

inline void RunInOwnTile(void (*function)(void*), void* argument) {
  constexpr size_t kStackSize = 1 << 20;
  // The tile ends with the thread, which is its only holder.
  int tile = utile_create();
  if (tile < 0 || utile_call_on_stack(tile, kStackSize, function, argument)) {
    err(1, "giving a thread its tile, which needs a kernel with uTiles");
  }
}

#endif
