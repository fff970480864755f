"""A graph that keeps its vertices in topological order, and refuses what would make a cycle."""

from collections.abc import Iterable
from graphlib import TopologicalSorter


class Graph:
    def __init__(self, before: dict[int, set[int]]) -> None:
        self.before = before
        self.after: dict[int, set[int]] = {vertex: set() for vertex in before}
        for vertex, earlier in before.items():
            for other in earlier:
                self.after[other].add(vertex)
        ordered = TopologicalSorter(before).static_order()
        self.place = {vertex: place for place, vertex in enumerate(ordered)}

    def require(self, first: int, second: int) -> bool:
        """Adds an edge, if it can."""
        if self.place[first] > self.place[second]:
            if first in self.after[second] or not self._bring_together(second, first):
                return False
            self.place[first], self.place[second] = self.place[second], self.place[first]
        self.after[first].add(second)
        self.before[second].add(first)
        return True

    def merge(self, kept: int, gone: int) -> bool:
        """Makes one vertex of two, if it can."""
        early, late = sorted((kept, gone), key=self.place.__getitem__)
        if self.after[early] <= {late}:
            self.place[kept] = self.place[late]
        elif self.before[late] <= {early}:
            self.place[kept] = self.place[early]
        elif not self._bring_together(early, late):
            return False
        for edges, reverse in (self.after, self.before), (self.before, self.after):
            for other in edges.pop(gone):
                reverse[other].remove(gone)
                if other != kept:
                    reverse[other].add(kept)
                    edges[kept].add(other)
        del self.place[gone]
        return True

    def _bring_together(self, early: int, late: int) -> bool:
        """Moves their neighbours out from between them. It fails if one is on a path between."""
        window = range(self.place[early], self.place[late] + 1)
        following = self._reach(self.after, early, late, window)
        if following is None:
            return False
        leading = self._reach(self.before, late, early, window) or []
        moved = [*leading, early, late, *following]
        places = sorted(self.place[vertex] for vertex in moved)
        self.place.update(zip(moved, places, strict=True))
        return True

    def _reach(
        self, edges: dict[int, set[int]], start: int, end: int, window: range
    ) -> list[int] | None:
        """The vertices of the window that `start` leads to, or None if one leads on to `end`."""
        place = self.place
        seen: set[int] = set()
        fresh: Iterable[int] = edges[start] - {end}
        while fresh := {vertex for vertex in fresh if place[vertex] in window} - seen:
            if end in fresh:
                return None
            seen |= fresh
            fresh = set().union(*map(edges.__getitem__, fresh))
        return sorted(seen, key=place.__getitem__)
