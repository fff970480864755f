defaults: [utiles]
description: µTiles, with a tile of its own for each TLS session's key
env: {TILES: per-session}
