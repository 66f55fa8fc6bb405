"""Fits the ranker's weights to pools whose right blocks are known. `ranking.py` gathers the pools."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

RIDGE, ALIKE = 0.5, 0.4
"""What pulls each weight towards the usual one, and a signal's weights towards each other."""
SOFTNESS = 0.3
"""A file stands where its best block does. A softened maximum gives that a gradient."""
HOPELESS = 1e-3
"""Added to each probability, so that a case which no weights can win does not pull at them."""


@dataclass(frozen=True)
class Lesson:
    """One pool, with the blocks of each file next to each other."""

    kind: int
    values: np.ndarray
    """A row for each block, and a column for each fitted signal."""
    fixed: np.ndarray
    """What the other signals add to each block's score."""
    files: np.ndarray
    """The number of each block's file, rising from 0."""
    right_files: np.ndarray
    right_blocks: np.ndarray
    """For each file and each block, what finding it is worth."""


class Choices:
    """Many softmaxes at once. In each, a right item competes with the wrong ones, and not with another right one."""

    def __init__(self, worths: Sequence[np.ndarray]) -> None:
        self._worth = np.concatenate(worths)
        self._group = np.repeat(np.arange(len(worths)), [len(each) for each in worths])
        self._starts = np.flatnonzero(np.diff(self._group, prepend=-1))

    def loss(self, scores: np.ndarray) -> tuple[float, np.ndarray]:
        """The loss, and its gradient by each score."""
        worth, group, starts = self._worth, self._group, self._starts
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[group]) + 1e-30
        rivals = np.add.reduceat(odds * (worth == 0), starts)[group]
        chance = odds / (odds + rivals)
        pull = worth * chance / (chance + HOPELESS)
        push = np.add.reduceat(pull / (odds + rivals), starts)[group]
        return -float(worth @ np.log(chance + HOPELESS)), np.where(worth > 0, -pull * (1 - chance), push * odds)


def fit(
    lessons: Sequence[Lesson], bounds: Sequence[tuple[float | None, float | None]], usual: np.ndarray, start: np.ndarray
) -> np.ndarray:
    """The weights, a row for each kind, under which the right files and blocks are likeliest."""
    lessons = sorted(lessons, key=lambda each: each.kind)
    kinds = range(len(start))
    none = np.empty((0, start.shape[1]), np.float32)
    values = [np.concatenate([none, *(each.values for each in lessons if each.kind == kind)]) for kind in kinds]
    fixed = np.concatenate([each.fixed for each in lessons])
    is_first = np.concatenate([np.diff(each.files, prepend=-1) for each in lessons])
    file_of, starts = np.cumsum(is_first) - 1, np.flatnonzero(is_first)
    files, blocks = Choices([each.right_files for each in lessons]), Choices([each.right_blocks for each in lessons])

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(start.shape)
        scores = np.concatenate([values[kind] @ weights[kind].astype(np.float32) for kind in kinds]) + fixed
        best = np.maximum.reduceat(scores, starts)
        odds = np.exp((scores - best[file_of]) / SOFTNESS)
        sums = np.add.reduceat(odds, starts)
        of_files, by_file = files.loss(best + SOFTNESS * np.log(sums))
        of_blocks, by_block = blocks.loss(scores)
        by_score = (by_block + (by_file / sums)[file_of] * odds).astype(np.float32)
        parts = np.split(by_score, np.cumsum([len(each) for each in values])[:-1])
        gradient = np.array([parts[kind] @ values[kind] for kind in kinds], float)
        away, apart = weights - usual, weights - weights.mean(axis=0)
        penalty = RIDGE * (away**2).sum() + ALIKE * (apart**2).sum()
        return of_files + of_blocks + penalty, (gradient + 2 * RIDGE * away + 2 * ALIKE * apart).ravel()

    options: Mapping[str, float] = {"ftol": 2e-6, "maxcor": 30}
    return minimize(loss, start.ravel(), jac=True, bounds=bounds, options=options).x.reshape(start.shape)
