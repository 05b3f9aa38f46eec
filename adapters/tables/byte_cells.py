"""Numbers the distinct cells of a large text, without making a Python object for each cell."""

import numpy as np
from numpy.typing import NDArray

from ontorank.adapters.numeric.arrays import Ints, numbering

MAX_CELL_BYTES = 1000

_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], dtype=np.uint64)
_ODD = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, as in Fibonacci hashing
_FIRST_SLOT_BITS, _SLOTS_PER_VALUE = 19, 8


class CellNumbers:
    """Gives each new cell the next number, over any number of blocks of text.

    A dictionary holds the numbers. In front of it stands a table of the cells' 64-bit hashes, in
    which whole arrays are looked up at once.
    """

    def __init__(self) -> None:
        self.number_of: dict[bytes, int] = numbering()
        self._clear(_FIRST_SLOT_BITS)

    def of(self, block: bytes, starts: Ints, ends: Ints) -> Ints:
        """Return the number of each `block[start:end]`. None may pass `MAX_CELL_BYTES`."""
        if _SLOTS_PER_VALUE * len(self.number_of) > len(self._keys):
            self._clear((4 * _SLOTS_PER_VALUE * len(self.number_of)).bit_length())
        keys = _hashes(block, starts, ends - starts)
        slots = (keys >> self._shift).view(np.int64)
        numbers = self._numbers.take(slots)
        missed = np.flatnonzero(self._keys.take(slots) != keys)
        _, firsts, which = np.unique(keys[missed], return_index=True, return_inverse=True)
        new = missed[np.sort(firsts)]
        bounds = map(slice, starts[new].tolist(), ends[new].tolist())
        numbers[new] = list(map(self.number_of.__getitem__, map(block.__getitem__, bounds)))
        numbers[missed] = numbers[missed[firsts]][which]
        self._keys[slots[new]] = keys[new]
        kept = new[self._keys[slots[new]] == keys[new]]  # two may have wanted one slot
        self._numbers[slots[kept]] = numbers[kept]
        return numbers

    def _clear(self, bits: int) -> None:
        self._shift = np.uint64(64 - bits)
        self._keys = np.zeros(1 << bits, np.uint64)
        self._keys[0] = ~np.uint64(0)  # an empty slot must hold a key that belongs elsewhere
        self._numbers = np.zeros(1 << bits, np.int32)


def _hashes(block: bytes, starts: Ints, lengths: Ints) -> NDArray[np.uint64]:
    """Hash each cell's length, and then its bytes, eight at a time."""
    eights = np.ndarray(len(block) + 1, "<u8", block + bytes(8), strides=(1,))
    keys = lengths.astype(np.uint64) * _ODD
    shortest = int(lengths.min(initial=MAX_CELL_BYTES))
    for done in range(0, int(lengths.max(initial=0)), 8):
        rows = slice(None) if done < shortest else np.flatnonzero(lengths > done)
        words = eights[starts[rows] + done]
        if done + 8 > shortest:
            words &= _FIRST_BYTES.take(lengths[rows] - done, mode="clip")
        words ^= keys[rows]
        keys[rows] = _mixed(words)
    return keys


def _mixed(keys: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Let every bit change all others, in place. No two keys become equal."""
    keys *= _ODD
    keys ^= keys >> np.uint64(32)
    keys *= _ODD
    keys ^= keys >> np.uint64(29)
    return keys
