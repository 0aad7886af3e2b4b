"""Grouping items by the evidence that they share."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

Item = TypeVar("Item", bound=Hashable)


class Clusters(Generic[Item]):
    """A union-find structure: it groups items that are joined directly or share some evidence."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._parent = {item: item for item in items}
        self._first_with: dict[Hashable, Item] = {}

    def join(self, items: Iterable[Item]) -> None:
        roots = [self._root(item) for item in items]
        for root in roots:
            self._parent[root] = roots[0]

    def share(self, item: Item, evidence: Hashable) -> None:
        """Join an item to the others that have the same evidence. Empty evidence joins nothing."""
        if evidence:
            first = self._first_with.setdefault(evidence, item)
            if first != item:
                self.join((first, item))

    def groups(self) -> list[list[Item]]:
        """The groups, and the items in each, in the order that the items were given."""
        groups = defaultdict(list)
        for item in self._parent:
            groups[self._root(item)].append(item)
        return list(groups.values())

    def _root(self, item: Item) -> Item:
        while self._parent[item] != item:
            item = self._parent[item]
        return item
