"""Calls that work alike in a program, in a NumPy kernel and in a compiled one."""
from typing import Any

from .native import by_words

import numpy as np

uniform = by_words("mtn_random_uniform", 5, returns=False)
normal = by_words("mtn_random_normal", 5, returns=False)
layout_id = by_words("mtn_layout_id", 2)


def random_uniform(seed: int, id: int, stream: int, count: int) -> Any:
    """mtn_random_uniform, as a new array."""
    values = np.empty(count)
    uniform(seed, id, stream, count, values.ctypes.data)
    return values


def random_normal(seed: int, id: int, stream: int, count: int) -> Any:
    """mtn_random_normal, as a new array."""
    values = np.empty(count)
    normal(seed, id, stream, count, values.ctypes.data)
    return values


def id_of(slots: Any, slot: int) -> Any:
    """The id in a slot, from the first parameter of a kernel over slots, pairs, cells or modes."""
    return layout_id(slots.layout, slot)
