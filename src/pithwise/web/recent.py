"""A cache that keeps memory flat."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Recent(Generic[Value]):
    """The most recently used values, up to a count and a total size. The newest always stays."""

    def __init__(self, max_count: int, max_size: int) -> None:
        self._max_count, self._max_size = max_count, max_size
        self._entries: OrderedDict[Hashable, tuple[Value, int]] = OrderedDict()
        self._size = 0

    def get(self, key: Hashable) -> Value | None:
        if key not in self._entries:
            return None
        self._entries.move_to_end(key)
        return self._entries[key][0]

    def put(self, key: Hashable, value: Value, size: int) -> None:
        self.pop(key)
        self._entries[key] = (value, size)
        self._size += size
        while len(self._entries) > self._max_count or (
            self._size > self._max_size and len(self._entries) > 1
        ):
            self.pop(next(iter(self._entries)))

    def pop(self, key: Hashable) -> Value | None:
        value, size = self._entries.pop(key, (None, 0))
        self._size -= size
        return value
