"""The directions along which paths move most, and how much of a path a plane holds."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from descentlab.mathematics.arrays import Array, norm, quiet
from descentlab.mathematics.losses.plane import Plane
from descentlab.tasks.pausable import Task

_MOST_POINTS = 160  # of all the paths together: an eigenvalue problem of this size takes a few milliseconds
_NUMBERS_PER_PAUSE = 400_000
_FAINTEST = 1e-12  # of the first direction's variance: below it the second is rounding


class Outline(NamedTuple):
    """Some of a path's points, each with the number of steps that it stands for."""

    points: Array
    weights: Array

    @classmethod
    def of(cls, path: Array, among: int = 1) -> "Outline":
        """Dense at first, where a run moves most, and in pairs, since it may hop between two points."""
        count = _MOST_POINTS // among
        if len(path) <= count:
            return cls(path.copy(), np.ones(len(path)))
        firsts = np.unique(np.rint(np.linspace(0, 1, count // 2) ** 3 * (len(path) // 2 - 1)).astype(np.intp)) * 2
        edges = np.concatenate([[-1], (firsts[1:] + firsts[:-1]) / 2, [len(path) - 1]])
        return cls(path[np.add.outer(firsts, [0, 1]).ravel()], np.repeat(np.diff(edges) / 2, 2))


def principal_directions(outlines: Sequence[Outline]) -> Array:
    """The first two, as orthonormal rows. Where the paths lie in one line or at one point, axes make up the pair."""
    points, weights = map(np.concatenate, zip(*outlines, strict=True))
    offsets = points - points[0]
    offsets /= abs(offsets).max() or 1.0
    spread = (offsets - weights @ offsets / weights.sum()) * np.sqrt(weights)[:, None]
    variances, mixtures = np.linalg.eigh(spread @ spread.T)
    pairs = zip(variances[:-3:-1], mixtures.T[::-1], strict=False)
    found: list[Array] = []
    candidates = [mixture @ spread for variance, mixture in pairs if variance > _FAINTEST * variances[-1]]
    for candidate in (*candidates, *np.eye(3, points.shape[1])):
        fresh = candidate - sum((candidate @ each) * each for each in found)
        if len(found) < 2 and norm(fresh) > 0.1 * norm(candidate):
            found.append(fresh / norm(fresh))
    return np.array(found)


class Projection(NamedTuple):
    places: Array  # (2, steps + 1)
    share: float | None  # of the path's variance; None for a path that never moves


@quiet
def project(path: Array, plane: Plane) -> Task[Projection]:
    parts, size = [], 0.0
    for piece in _pieces(path):
        parts.append(plane.places_of(piece.T))
        size = max(size, float(abs(piece - path[0]).max()))
        yield 0.0
    if not 0 < size < np.inf:
        return Projection(np.hstack(parts), None)
    # In units of its own size, and from its start: a runaway's squares would overflow, and a far path's cancel.
    directions, total, squares, flat = np.transpose(plane.directions), np.zeros(path.shape[1]), 0.0, []
    for piece in _pieces(path):
        offsets = (piece - path[0]) / size
        total, squares = total + offsets.sum(axis=0), squares + float(np.vdot(offsets, offsets))
        flat.append(offsets @ directions)
        yield 0.5
    variance = (squares - total @ total / len(path)) / len(path)
    return Projection(np.hstack(parts), min(1.0, float(np.vstack(flat).var(axis=0).sum() / variance)))


def _pieces(path: Array) -> Iterator[Array]:
    rows = max(1, _NUMBERS_PER_PAUSE // path.shape[1])
    return (path[first : first + rows] for first in range(0, len(path), rows))
