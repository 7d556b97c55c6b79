"""A formula as it was read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from descentlab.mathematics.formula.limits import DEEPEST_NESTING, MOST_OPERATIONS, refusal, too_much_work

Kind = Literal["number", "name", "negative", "sum", "product", "quotient", "power", "call"]


@dataclass(frozen=True)
class Node:
    kind: Kind
    parts: tuple["Node", ...] = ()
    text: str = ""  # a number's digits, or the standard name of a variable, constant or function
    start: int = 0  # the node was typed as text[start:end]
    end: int = 0
    enclosed: bool = False  # brackets or bars show where it ends
    names: frozenset[str] = field(init=False)
    depth: int = field(init=False)
    size: int = field(init=False)

    def __post_init__(self) -> None:
        own = frozenset([self.text] if self.kind == "name" else [])
        object.__setattr__(self, "names", own.union(*(part.names for part in self.parts)))
        object.__setattr__(self, "depth", max((part.depth + 1 for part in self.parts), default=0))
        object.__setattr__(self, "size", 1 + sum(part.size for part in self.parts))
        if self.depth > DEEPEST_NESTING:
            raise refusal(f"This nests more than {DEEPEST_NESTING} operations deep. Write it more simply.", self.start)
        if self.size > MOST_OPERATIONS:
            raise too_much_work()


def joined(kind: Kind, *parts: Node) -> Node:
    """A node that spans its parts. A sum or product of one part is that part."""
    if kind in ("sum", "product") and len(parts) == 1:
        return parts[0]
    return Node(kind, parts, start=parts[0].start, end=parts[-1].end)


def is_same(a: Node, b: Node) -> bool:
    """Whether both stand for the same operations in the same order, however they were spelled."""
    if a.kind != b.kind or len(a.parts) != len(b.parts):
        return False
    if a.kind == "number":
        return float(a.text) == float(b.text)
    return (a.kind == "power" or a.text == b.text) and all(map(is_same, a.parts, b.parts))


def substituted(node: Node, definitions: Mapping[str, Node]) -> Node:
    if node.names.isdisjoint(definitions):
        return node
    if node.kind == "name":
        return _moved(definitions[node.text], node)
    return replace(node, parts=tuple(substituted(part, definitions) for part in node.parts))


def _moved(node: Node, place: Node) -> Node:
    """So that a fault inside a definition points at the name that stands for it."""
    return replace(node, parts=tuple(_moved(part, place) for part in node.parts), start=place.start, end=place.end)
