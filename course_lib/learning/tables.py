"""Check a learner's own table, and say which column or row is wrong with it."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ..maths.symbols import Array

if TYPE_CHECKING:
    import pandas as pd


def read_table(x: Any, y: Any, task: str | None) -> tuple[Array, Array, bool]:
    """The features as floats, the targets, and whether the targets are class labels."""
    import pandas as pd

    if task not in (None, "classification", "regression"):
        raise ValueError(f"task is 'classification' or 'regression', not {task!r}.")
    features = pd.DataFrame(x.reshape(len(x), -1) if getattr(x, "ndim", 0) > 2 else x)
    if isinstance(y, str):
        if y not in features:
            raise ValueError(f"There is no column {y!r}. The columns are {list(features.columns)}.")
        features, y = features.drop(columns=y), features[y]
    targets = pd.DataFrame(y)
    if len(features) != len(targets):
        raise ValueError(
            f"x has {len(features)} rows and y has {len(targets)}: they need one row per example."
        )
    if features.empty:
        raise ValueError("x has no rows or no columns.")
    indexed = all(isinstance(part, pd.DataFrame | pd.Series) for part in (x, y))
    if indexed and not features.index.equals(targets.index) and set(features.index) == set(targets.index):
        raise ValueError("x and y list their rows in different orders. Use y.loc[x.index] to line them up.")
    _refuse_missing(features, "x")
    _refuse_missing(targets, "y")
    classify = _are_labels(targets) if task is None else task == "classification"
    if classify:
        return _numbers(features, "x"), _labels(targets), True
    values = _numbers(targets, "y").astype(np.float32)
    return _numbers(features, "x"), values[:, 0] if np.ndim(y) == 1 else values, False


def _first(marked: "pd.DataFrame", table: "pd.DataFrame", name: str) -> tuple[str, Any]:
    row, column = np.argwhere(marked.to_numpy(dtype=bool))[0]
    return f"column {table.columns.tolist()[column]!r}, row {table.index[row]} of {name}", table.iat[
        row, column
    ]


def _refuse_missing(table: "pd.DataFrame", name: str) -> None:
    def blank(column: "pd.Series") -> "pd.Series":
        return (
            column.isna()
            if column.dtype.kind in "biuf"
            else column.isna() | (column.astype(str).str.strip() == "")
        )

    missing = table.apply(blank)
    if missing.any(axis=None):
        raise ValueError(
            f"A value is missing in {_first(missing, table, name)[0]}. Fill it in or drop the row."
        )


def _as_numbers(table: "pd.DataFrame") -> "pd.DataFrame":
    """Floats, with NaN wherever an entry is not a real number."""
    import pandas as pd

    def convert(column: "pd.Series") -> "pd.Series":
        plain = column if column.dtype.kind in "biuf" else pd.to_numeric(column.astype(str), errors="coerce")
        return plain.astype(float)

    return table.apply(convert)


def _numbers(table: "pd.DataFrame", name: str) -> Array:
    numbers = _as_numbers(table)
    unusable = ~(numbers.abs() < 1e38)
    if unusable.any(axis=None):
        place, value = _first(unusable, table, name)
        raise ValueError(
            f"Found '{value}' in {place}, where a finite number such as 1234.5 is needed. "
            "For a column of categories, use pandas.get_dummies."
        )
    return np.asarray(numbers)


def _are_labels(targets: "pd.DataFrame") -> bool:
    if targets.shape[1] > 1:
        return False
    column, numbers = targets.iloc[:, 0], _as_numbers(targets).iloc[:, 0]
    if column.dtype.name == "category":
        return True
    if numbers.notna().all() and (numbers % 1 != 0).any():
        return False
    if column.nunique() > max(20, len(column) / 10):
        raise ValueError(
            f"y has {column.nunique()} different values in {len(column)} rows, such as '{column.iloc[0]}': are they "
            "labels or amounts? Pass task='classification' or task='regression'."
        )
    return True


def _labels(targets: "pd.DataFrame") -> Array:
    if targets.shape[1] > 1:
        raise ValueError(f"Class labels go in one column; y has {targets.shape[1]}.")
    labels = np.array(targets.iloc[:, 0].tolist())
    spellings: dict[str, Any] = {}
    for label in np.unique(labels).tolist():
        word = str(label).strip()
        other = spellings.setdefault(
            word.casefold() if len(word) > 1 else word, label
        )  # letters a, A may differ
        if other != label:
            raise ValueError(
                f"The labels {other!r} and {label!r} differ only in spaces or case. Make them agree."
            )
    if len(spellings) < 2:
        raise ValueError(f"Every label is {labels.tolist()[0]!r}: classification needs two classes or more.")
    return labels
