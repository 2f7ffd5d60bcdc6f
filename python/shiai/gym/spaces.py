"""Gymnasium's spaces, with the classic `Box`."""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Dict, Discrete, MultiBinary, MultiDiscrete, Space, Tuple

__all__ = ["Box", "Dict", "Discrete", "MultiBinary", "MultiDiscrete", "Space", "Tuple"]


class Box(gymnasium.spaces.Box):
    """Gymnasium's `Box`, which here prints as `Box(4,)` and takes floats of any precision."""

    def __init__(
        self, low: Any, high: Any, shape: Any = None, dtype: Any = np.float32, seed: Any = None
    ) -> None:
        if np.issubdtype(dtype, np.floating):
            low, high = (np.asarray(x, dtype) if np.ndim(x) else x for x in (low, high))
        super().__init__(low, high, shape, dtype, seed)

    def contains(self, x: Any) -> bool:
        """Return whether `x` has this shape and lies within the bounds."""
        try:
            array = np.asarray(x)
        except ValueError:
            return False
        is_real = np.issubdtype(self.dtype, np.floating)
        if array.shape != self.shape or array.dtype.kind not in ("biuf" if is_real else "biu"):
            return False
        if is_real:
            with np.errstate(over="ignore"):
                array = array.astype(self.dtype)
        return bool(((self.low <= array) & (array <= self.high)).all())

    def __repr__(self) -> str:
        return f"Box{self.shape}"
