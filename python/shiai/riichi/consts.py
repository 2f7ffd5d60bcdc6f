"""How many kinds of tile, and how many tiles, four and three players use."""

N_TILE_TYPES_4P = 34
N_TILE_TYPES_3P = 27
N_TILES_4P = 4 * N_TILE_TYPES_4P
N_TILES_3P = 4 * N_TILE_TYPES_3P
