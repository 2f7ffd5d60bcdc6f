"""The enums. Their members are ints."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from enum import IntEnum as _Enum
else:
    # Agents compare action types in their innermost loop, and `enum.IntEnum` takes three times as
    # long over that in Python 3.11.
    class _EnumType(type):
        def __init__(cls, name, bases, namespace):
            cls._members, cls.__members__ = {}, {}
            for key, value in namespace.items():
                if not key.startswith("_"):
                    member = cls._members.setdefault(value, int.__new__(cls, value))
                    vars(member).setdefault("name", key)
                    member.value = value
                    cls.__members__[key] = member
                    setattr(cls, key, member)

        def __call__(cls, value):
            if value not in cls._members:
                raise ValueError(f"{value!r} is not a valid {cls.__name__}")
            return cls._members[value]

        def __getitem__(cls, name):
            return cls.__members__[name]

        def __iter__(cls):
            return iter(cls._members.values())

        def __len__(cls):
            return len(cls._members)

    class _Enum(int, metaclass=_EnumType):
        def __repr__(self):
            return f"{type(self).__name__}.{self.name}"

        def __reduce_ex__(self, protocol):
            return type(self), (self.value,)


class ActionType(_Enum):
    """What sort of move an action is. Each has two spellings."""

    DISCARD = Discard = 0
    CHI = Chi = 1
    PON = Pon = 2
    DAIMINKAN = Daiminkan = 3
    RON = Ron = 4
    RIICHI = Riichi = 5
    TSUMO = Tsumo = 6
    PASS = Pass = 7
    ANKAN = Ankan = 8
    KAKAN = Kakan = 9
    KYUSHU_KYUHAI = KyushuKyuhai = 10
    KITA = Kita = 11


class MeldType(_Enum):
    """How a set was laid down."""

    Chi = 0
    Pon = 1
    Daiminkan = 2
    Ankan = 3
    Kakan = 4


class Wind(_Enum):
    """A seat wind or a round wind."""

    East = 0
    South = 1
    West = 2
    North = 3


class Phase(_Enum):
    """Whether a seat is on turn, or the others are answering a tile on offer."""

    WaitAct = 0
    WaitResponse = 1


class GameType(_Enum):
    """The modes as numbers: four players and then three, for one round, the east wind or two."""

    YON_IKKYOKU = 0
    YON_TONPUSEN = 1
    YON_HANCHAN = 2
    SAN_IKKYOKU = 3
    SAN_TONPUSEN = 4
    SAN_HANCHAN = 5
