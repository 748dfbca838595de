"""A data set: three disjoint splits, scaled with numbers taken from the training split alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..maths.symbols import Array
from .tables import read_table


class Split(NamedTuple):
    x: Array
    y: Array


@dataclass(frozen=True, repr=False, eq=False)
class Dataset:
    train: Split
    validation: Split
    test: Split
    classes: Array | None  # the sorted labels, or None for regression
    centre: Array  # stored x = (raw x − centre) / spread
    spread: Array
    class_names: tuple[str, ...] = ()

    @classmethod
    def from_arrays(cls, x: Any, y: Any, seed: int = 0, task: str | None = None) -> "Dataset":
        """Split your own rows 60/20/20 and standardise each column.

        `x` is an array or a data frame; `y` holds the targets, or names their column in `x`. Text and whole
        numbers are class labels and other numbers are for regression, unless `task` says otherwise.
        """
        features, targets, classify = read_table(x, y, task)
        return cls.shuffled(features, targets, classify, seed)

    @classmethod
    def shuffled(cls, x: Array, y: Array, classify: bool, seed: int, by_column: bool = True) -> "Dataset":
        """Split clean arrays. Each class is split by itself, so that training sees every one."""
        order = np.random.default_rng(seed).permutation(len(y))
        place = np.arange(len(y)) / len(y)
        for label in np.unique(y) if classify else []:
            members = y[order] == label
            place[members] = np.arange(members.sum()) / members.sum()
        rows = [order[(place >= low) & (place < high)] for low, high in ((0, 0.6), (0.6, 0.8), (0.8, 1))]
        if not all(map(len, rows)):
            raise ValueError(f"{len(y)} rows are too few to split: it takes 5 rows, or 5 of one class.")
        return cls.standardised([Split(x[part], y[part]) for part in rows], classify, by_column)

    @classmethod
    def standardised(cls, splits: Sequence[Split], classify: bool, by_column: bool) -> "Dataset":
        known, axis = splits[0].x, 0 if by_column else None
        centre = known.mean(axis=axis, dtype=float)
        spread = np.where(np.ptp(known, axis=axis) > 0, known.std(axis=axis, dtype=float), 1.0)
        train, validation, test = (Split(_scaled(x, centre, spread), y) for x, y in splits)
        return cls(train, validation, test, np.unique(train.y) if classify else None, centre, spread)

    def scale(self, raw: ArrayLike) -> Array:
        """Put new rows on the scale that the network was trained on."""
        return _scaled(np.asarray(raw, dtype=float), self.centre, self.spread)

    def unscale(self, x: Array) -> Array:
        return np.asarray(x * self.spread + self.centre, dtype=np.float32)

    def with_training_size(self, rows: int) -> "Dataset":
        """The first `rows` training examples, with the scaling and the other splits unchanged."""
        if not 1 <= rows <= len(self.train.y):
            raise ValueError(f"The training size must be from 1 to {len(self.train.y)}, not {rows}.")
        return replace(self, train=Split(self.train.x[:rows], self.train.y[:rows]))

    def for_autoencoder(self) -> "Dataset":
        """The same inputs, each as its own target."""
        train, validation, test = (Split(x, x) for x, _ in (self.train, self.validation, self.test))
        return Dataset(train, validation, test, None, self.centre, self.spread)

    @property
    def inputs(self) -> int:
        return int(self.train.x.shape[1])

    @property
    def outputs(self) -> int:
        return int(self.train.y[0].size) if self.classes is None else len(self.classes)

    def __repr__(self) -> str:
        task = "regression" if self.classes is None else f"{self.outputs} classes"
        sizes = f"{len(self.train.y)} training, {len(self.validation.y)} validation, {len(self.test.y)} test"
        return f"<Dataset: {self.inputs} inputs, {task}; {sizes}>"


def _scaled(x: Array, centre: Array, spread: Array) -> Array:
    # Subtract before narrowing: float32 would erase the differences between large values such as timestamps.
    scaled = np.subtract(x, centre, out=np.empty(x.shape, np.float32), casting="same_kind")
    scaled /= spread
    return scaled
