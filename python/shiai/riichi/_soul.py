"""MJAI events in the words of Mahjong Soul's records, as `Kyoku.events()` gives them."""

from typing import Any

from shiai._native import yaku_ids
from shiai.riichi.convert import mjai_to_mpsz

Event = dict[str, Any]

YAKU_IDS = yaku_ids()
_CALLS = {"chi": 0, "pon": 1, "daiminkan": 2}
_KANS = {"kakan": 2, "ankan": 3}
_ABORTS = {
    "kyushu_kyuhai": 1,
    "sufuurenta": 2,
    "suukansansen": 3,
    "suucha_riichi": 4,
    "sanchaho": 5,
}


def _tile(name: str) -> str:
    return name if name == "?" else mjai_to_mpsz(name)


def _tiles(names: list[str]) -> list[str]:
    return [_tile(name) for name in names]


def _hule(win: Event) -> Event:
    yaku = win.get("yaku", [])
    yakuman = any(han >= 13 for _, han in yaku)
    return {
        "seat": win["actor"],
        "hu_tile": _tile(win.get("pai", "?")),
        "hand": _tiles(win.get("tehai", [])),
        "zimo": win["actor"] == win["target"],
        "count": win.get("han", 0) // (13 if yakuman else 1),
        "fu": win.get("fu", 0),
        "fans": [{"id": YAKU_IDS[name], "val": han // 13 or han} for name, han in yaku],
        "yiman": yakuman,
        "point_sum": win.get("points", 0),
        "li_doras": _tiles(win.get("ura_markers", [])),
    }


def events(mjai: list[Event], double_riichi: list[bool]) -> list[Event]:
    """One round's events as `{name, data}`."""
    out: list[Event] = []
    declaring = False
    for event in mjai:
        kind, data = event["type"], {"seat": event.get("actor")}
        if kind == "start_kyoku":
            name, marker = "NewRound", _tile(event["dora_marker"])
            data = {f"tiles{seat}": _tiles(hand) for seat, hand in enumerate(event["tehais"])}
            data |= {"scores": event["scores"], "doras": [marker], "dora_marker": marker}
            data |= {"chang": "ESWN".index(event["bakaze"]), "ju": event["oya"]}
            data |= {"ben": event["honba"], "liqibang": event["kyotaku"]}
        elif kind == "tsumo":
            name, data["tile"] = "DealTile", _tile(event["pai"])
        elif kind == "dahai":
            name, double = "DiscardTile", declaring and double_riichi[event["actor"]]
            data |= {"tile": _tile(event["pai"]), "moqie": event["tsumogiri"]}
            data |= {"is_liqi": declaring, "is_wliqi": double}
            declaring = False
        elif kind in _CALLS:
            name, own = "ChiPengGang", event["consumed"]
            data |= {"type": _CALLS[kind], "tiles": _tiles([event["pai"], *own])}
            data["froms"] = [event["target"]] + [event["actor"]] * len(own)
        elif kind in _KANS:
            name = "AnGangAddGang"
            data |= {"type": _KANS[kind], "tiles": _tile(event["pai"])}
        elif kind == "kita":
            name = "BaBei"
        elif kind == "dora":
            name, data = "Dora", {"dora_marker": _tile(event["dora_marker"])}
        elif kind == "hora" and out[-1]["name"] == "Hule":
            out[-1]["data"]["hules"].append(_hule(event))
            continue
        elif kind == "hora":
            name, data = "Hule", {"hules": [_hule(event)]}
        elif kind == "ryukyoku":
            abort = _ABORTS.get(event["reason"])
            name, data = ("LiuJu", {"type": abort}) if abort else ("NoTile", {})
        else:
            declaring |= kind == "reach"
            continue
        out.append({"name": name, "data": data})
    return out
