"""Hold millions of small records in a fraction of the memory that objects would take."""

import json
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

_BLOCK = 32


class PackedList:
    """A list of JSON values, compressed in small blocks. Reading in order is the fastest."""

    def __init__(self) -> None:
        self._blocks: list[bytes] = []
        self._tail: list[Any] = []
        self._open: tuple[int, list[Any]] = (-1, [])

    def extend(self, items: Sequence[Any]) -> None:
        items = [*self._tail, *items]
        whole = len(items) - len(items) % _BLOCK
        for start in range(0, whole, _BLOCK):
            text = json.dumps(items[start : start + _BLOCK], check_circular=False)
            self._blocks.append(zlib.compress(text.encode(), 1, wbits=-12))
        self._tail = items[whole:]

    def __len__(self) -> int:
        return len(self._blocks) * _BLOCK + len(self._tail)

    def __getitem__(self, index: int) -> Any:
        number, position = divmod(index, _BLOCK)
        if number == len(self._blocks):
            return self._tail[position]
        block = self._open
        if block[0] != number:
            block = self._open = number, json.loads(zlib.decompress(self._blocks[number], -12))
        return block[1][position]

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))
