"""Datasets as files for other programs."""

import re

import numpy as np
import pandas as pd

from lego_core.data.frames import as_tables, kind_of
from lego_core.data.table import unique_names

_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"})


def _word(text: object) -> str:
    word = str(text)
    return word if re.fullmatch(r"[\w.+-]+", word, re.ASCII) else f"'{word.translate(_ESCAPES)}'"


def _column(column: pd.Series) -> tuple[str, np.ndarray]:
    """Its declared type, and its cells."""
    codes, distinct = pd.factorize(column)
    if kind_of(column) == "numeric":
        declared, texts = "numeric", [repr(float(value)).removesuffix(".0") for value in distinct]
    elif kind_of(column) == "date":
        declared = "date \"yyyy-MM-dd'T'HH:mm:ss.SSS\""
        texts = [value.isoformat(timespec="milliseconds") for value in distinct.tz_localize(None)]
    else:
        nominal = pd.Categorical(column)
        codes, texts = nominal.codes, list(map(_word, nominal.categories))
        declared = "{" + ",".join(texts) + "}"
    return declared, np.array([*texts, "?"], object)[codes]


def to_arff(X: pd.DataFrame, Y: pd.DataFrame, name: str) -> str:
    """Dense ARFF for Weka and MEKA. The labels come last, and the relation's -C counts them."""
    X, Y = as_tables(X, Y)
    # An attribute gives way if it has a label's name.
    names = unique_names([*Y.columns, *X.columns], [])
    columns = [_column(column) for _, column in X.items()]
    columns += [("{0,1}", np.array(["0", "1"], object)[label]) for label in Y.to_numpy().T]
    relation = re.sub(r"\W+", "_", name)
    lines = [f"@relation '{relation}: -C -{Y.shape[1]}'", ""]
    for title, (declared, _) in zip(names[Y.shape[1] :] + names[: Y.shape[1]], columns, strict=True):
        lines.append(f"@attribute {_word(title)} {declared}")
    rows = map(",".join, zip(*(cells for _, cells in columns), strict=True))
    return "\n".join([*lines, "", "@data", *rows, ""])
