"""Memory for large arrays that are handed out on every step."""

import weakref

import numpy as np
from numpy.typing import DTypeLike

SMALL = 2**24  # bytes; below this the allocator reuses freed memory by itself
KEPT = 2  # a loop holds one step while it takes the next


class Recycler:
    """Gives arrays of one shape, reusing the memory of those that nothing refers to any more.

    Fresh memory of this size comes from the system, which spends longer clearing it than a step takes.
    """

    def __init__(self, rows: int, columns: int, dtype: DTypeLike = np.float32) -> None:
        self.shape = rows, columns
        self.dtype = np.dtype(dtype)
        self._lent: list[tuple[np.ndarray, weakref.ref[np.ndarray]]] = []

    def empty(self) -> np.ndarray:
        size = self.shape[0] * self.shape[1]
        if self.dtype.itemsize * size < SMALL:
            return np.empty(self.shape, self.dtype)
        free = next((index for index, (_, array) in enumerate(self._lent) if array() is None), None)
        memory = np.empty(size, self.dtype) if free is None else self._lent.pop(free)[0]
        array = np.frombuffer(memory.data, self.dtype)  # every view of it refers to it, not to `memory`
        self._lent = [*self._lent, (memory, weakref.ref(array))][-KEPT:]
        return array.reshape(self.shape)
