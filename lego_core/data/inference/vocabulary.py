"""Text and multi-select columns as attributes: one for each word or item, such as `soils has clay`."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lego_core.data import limits
from lego_core.data.frames import HAS, LACKS
from lego_core.data.inference import structured, tags
from lego_core.data.inference.columns import Column
from lego_core.data.notices import Notice, Remedy
from lego_core.data.options import MAX_WORDS
from lego_core.data.table import categories
from lego_core.text.phrases import counted, quoted


def _tokeniser() -> Callable[[str], list[str]]:
    from sklearn.feature_extraction.text import CountVectorizer  # slow to import

    return CountVectorizer().build_analyzer()


@dataclass(frozen=True)
class Vocabulary:
    """What a column is searched for. A model keeps it, and searches new rows for the same."""

    column: str
    items: list[str]
    are_words: bool
    separator: str | None = None  # if the user stated one

    @cached_property
    def names(self) -> list[str]:
        items = (f'"{item}"' if self.are_words else item for item in self.items)
        return [f"{self.column} has {item}" for item in items]

    def attributes(self, column: Column) -> dict[str, pd.Categorical]:
        limits.check_shape(column.table.source, len(column.cells), len(self.items))
        texts = column.words.texts.to_pylist()
        places = {self._key(item): at for at, item in enumerate(self.items)}
        found = np.zeros((len(self.items), len(texts)), np.int8)
        for position, items in enumerate(self.split(column)):
            found[[places[item] for item in items if item in places], position] = 1
        found[:, [tags.is_unknown(text, column.options) for text in texts]] = -1
        dtype = categories((LACKS, HAS))
        return {
            name: pd.Categorical.from_codes(column.words.spread(codes, 0), dtype=dtype, validate=False)
            for name, codes in zip(self.names, found, strict=True)
        }

    def _key(self, item: str) -> str:
        return item if self.are_words else tags.tag_key(item)

    def split(self, column: Column) -> Iterable[list[str]]:
        """The words or items of each distinct text. It depends on no other row, as there may be only one."""
        texts = column.words.texts.to_pylist()
        if self.are_words:
            return map(_tokeniser(), texts)
        marks = re.escape(self.separator or "".join(tags.TAG_SEPARATORS))
        # An item that holds a separator, such as "Bus, tram", is looked for first.
        whole = sorted((item for item in self.items if re.search(f"[{marks}]", item)), key=len, reverse=True)
        known = "".join(rf"{re.escape(item)}(?=\s*(?:[{marks}]|$))|" for item in whole)
        pattern = re.compile(rf"\s*({known}[^{marks}]+)", re.IGNORECASE)

        def items(position: int) -> list[str]:
            with suppress(structured.NotUnderstood):
                text = texts[position]
                if structured.is_structured(text):
                    return list(map(tags.tag_key, structured.items_of(text, self.separator)))
                return list(map(tags.tag_key, structured.checked(pattern.findall(text))))
            raise tags.not_understood(column, position)

        return map(items, range(len(texts)))


def learn_vocabulary(column: Column, are_words: bool, notices: list[Notice]) -> Vocabulary:
    """The commonest words or items, but none that every row has. It looks at no other column."""
    if are_words:
        lists: Iterable[list[str]] = map(_tokeniser(), column.words.texts.to_pylist())
    else:
        lists = tags.tag_lists(column, notices)
    rows = Counter[str]()
    for items, count in zip(lists, column.words.counts().tolist(), strict=True):
        rows.update(dict.fromkeys(items, count))
    fewest = 2 if are_words else 1
    useful = [item for item, count in rows.items() if fewest <= count < len(column.cells)]
    kept = sorted(useful, key=lambda item: (-rows[item], item))[: column.options.max_words or MAX_WORDS]
    vocabulary = Vocabulary(column.name, kept, are_words, None if are_words else column.options.tag_separator)
    if kept:
        noun, is_capped = "word" if are_words else "item", len(kept) < len(useful)
        notices.append(
            Notice(
                f"{quoted(column.name)} gives {counted(len(kept), 'attribute')}, one for each {noun}"
                + (f" of the commonest among {len(useful):,}" if is_capped else "")
                + f", such as {vocabulary.names[0]}.",
                *([Remedy(f"keep more {noun}s", "max_words")] if is_capped else []),
            )
        )
    return vocabulary
