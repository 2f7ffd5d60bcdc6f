"""Small DOOM maps made of square tiles, for tests."""

import struct
from dataclasses import dataclass

TILE = 64


@dataclass
class Tile:
    """`special` and `acts_on` belong to the lines round it, which face outwards."""

    floor: int = 0
    ceiling: int = 192
    tag: int = 0
    special: int = 0
    acts_on: int = 0
    thing: int = 0
    wall: bool = False
    sector_special: int = 0


TILES = {
    "#": Tile(wall=True),
    "X": Tile(wall=True, special=11),
    ".": Tile(),
    "@": Tile(thing=1),
    "m": Tile(thing=3004),
    "^": Tile(floor=96),
}


def write_map(path, drawing, name="MAP01", **legend):
    """Write a PWAD. All the tiles of one letter are one sector, and the player faces east."""
    legend = TILES | legend
    rows = drawing.split()[::-1]
    letters = sorted({letter for row in rows for letter in row if not legend[letter].wall})
    vertices, things, lines = {}, b"", b""
    for y, row in enumerate(rows):
        for x, letter in enumerate(row):
            tile = legend[letter]
            if tile.wall:
                continue
            if tile.thing:
                things += struct.pack("<5h", x * TILE + 32, y * TILE + 32, 0, tile.thing, 7)
            corners = [(x, y), (x, y + 1), (x + 1, y + 1), (x + 1, y), (x, y)]
            beside = [row[x - 1], rows[y + 1][x], row[x + 1], rows[y - 1][x]]
            for side, other in enumerate(beside):
                back = legend[other]
                if back.wall or (back.special, other) > (tile.special, letter):
                    ends = [vertices.setdefault(at, len(vertices)) for at in corners[side:][:2]]
                    sides = letters.index(letter), -1 if back.wall else letters.index(other)
                    flags = 1 if back.wall else 4
                    lines += struct.pack("<7h", *ends, flags, back.special, back.acts_on, *sides)

    # So far the lines name sectors. Each now gets sides of its own.
    sides, records = b"", list(struct.iter_unpack("<7h", lines))
    lines = b""
    for *start, front, back in records:
        number = len(sides) // 30
        lines += struct.pack("<7h", *start, number, -1 if back < 0 else number + 1)
        textures = b"STARTAN3", b"STARTAN3", b"STARTAN3" if back < 0 else b"-"
        for sector in [front] if back < 0 else [front, back]:
            sides += struct.pack("<2h8s8s8sh", 0, 0, *textures, sector)
    sectors = b"".join(
        struct.pack(
            "<2h8s8s3h", it.floor, it.ceiling, b"FLAT1", b"FLAT1", 192, it.sector_special, it.tag
        )
        for it in map(legend.get, letters)
    )
    lumps = {
        name: b"",
        "THINGS": things,
        "LINEDEFS": lines,
        "SIDEDEFS": sides,
        "VERTEXES": b"".join(struct.pack("<2h", x * TILE, y * TILE) for x, y in vertices),
        "SEGS": b"",
        "SSECTORS": b"",
        "NODES": b"",
        "SECTORS": sectors,
        "REJECT": b"",
        "BLOCKMAP": b"",
    }
    body = directory = b""
    for lump, data in lumps.items():
        directory += struct.pack("<2i8s", 12 + len(body), len(data), lump.encode())
        body += data
    path.write_bytes(b"PWAD" + struct.pack("<2i", len(lumps), 12 + len(body)) + body + directory)
    return path
