"""Tiles as ids (0 to 135), MPSZ text (`5m`, `0m`, `1z`) and MJAI text (`5m`, `5mr`, `E`).

One text becomes its lowest id. A list hands out successive copies, and refuses a fifth.

>>> mpsz_to_tid("5m"), mpsz_to_tid_list(["1m", "1m", "0m"]), tid_to_mjai(108)
(17, [0, 1, 16], 'E')
"""

from __future__ import annotations

from shiai._native import parse_tile, parse_tiles, tid_to_mjai, tid_to_mpsz

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

__all__ = [
    "mjai_to_mpsz",
    "mjai_to_mpsz_list",
    "mjai_to_tid",
    "mjai_to_tid_list",
    "mpsz_to_mjai",
    "mpsz_to_mjai_list",
    "mpsz_to_tid",
    "mpsz_to_tid_list",
    "paishan_to_wall",
    "tid_to_mjai",
    "tid_to_mjai_list",
    "tid_to_mpsz",
    "tid_to_mpsz_list",
]

# The two notations never disagree, so one reader serves both.
mpsz_to_tid = mjai_to_tid = parse_tile


def mpsz_to_mjai(mpsz_str: str) -> str:
    """Turn MPSZ text into MJAI text."""
    return tid_to_mjai(parse_tile(mpsz_str))


def mjai_to_mpsz(mjai_str: str) -> str:
    """Turn MJAI text into MPSZ text."""
    return tid_to_mpsz(parse_tile(mjai_str))


def tid_to_mpsz_list(tid_list: Iterable[int]) -> list[str]:
    """Turn ids into MPSZ texts."""
    return list(map(tid_to_mpsz, tid_list))


def tid_to_mjai_list(tid_list: Iterable[int]) -> list[str]:
    """Turn ids into MJAI texts."""
    return list(map(tid_to_mjai, tid_list))


def mpsz_to_tid_list(mpsz_list: Iterable[str]) -> list[int]:
    """Turn MPSZ texts into distinct ids."""
    return parse_tiles(list(mpsz_list))


def mjai_to_tid_list(mjai_list: Iterable[str]) -> list[int]:
    """Turn MJAI texts into distinct ids."""
    return parse_tiles(list(mjai_list))


def mpsz_to_mjai_list(mpsz_list: Iterable[str]) -> list[str]:
    """Turn MPSZ texts into MJAI texts."""
    return list(map(mpsz_to_mjai, mpsz_list))


def mjai_to_mpsz_list(mjai_list: Iterable[str]) -> list[str]:
    """Turn MJAI texts into MPSZ texts."""
    return list(map(mjai_to_mpsz, mjai_list))


def paishan_to_wall(paishan_str: str) -> list[int]:
    """Turn Mahjong Soul's text of a wall, such as `1m0p7z...`, into distinct ids."""
    return parse_tiles([paishan_str[at : at + 2] for at in range(0, len(paishan_str), 2)])
