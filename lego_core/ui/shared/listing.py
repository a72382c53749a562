"""A table whose rows open on a click, and whose text wraps. Only the rows in view are worded and sent."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from lego_core.ui.shared import view
from lego_core.ui.shared.display import as_sorted, show_downloads, sort_by

_CSS, _JS = (Path(__file__).with_suffix(suffix).read_text(encoding="utf-8") for suffix in (".css", ".js"))
_ROWS = 12


@dataclass(frozen=True)
class Heading:
    title: str
    number: str | Callable[[float], str] | None = None  # a format, such as ".2f"; none for text
    help: str = ""
    share: int = 0  # of the width, in percent; with 0, it takes what its text needs
    words: Mapping[Any, str] | None = None  # to show for the values
    colours: Mapping[str, str] | None = None  # by text, to draw it as a badge

    def text(self, value: Any) -> str:
        if self.words:
            return self.words[value]
        if pd.isna(value):
            return ""
        return self.number(value) if callable(self.number) else format(value, self.number or "")


def show_listing(
    table: pd.DataFrame,
    name: str,
    columns: Mapping[str, Heading],
    *,
    alt: str,
    on_open: Callable[[Any], None] | None = None,
    complete: Callable[[pd.DataFrame], pd.DataFrame] = lambda rows: rows,
    download: Callable[[pd.DataFrame], pd.DataFrame] | None = None,
) -> None:
    """Show those of the `columns` that the table has, a page at a time.

    `name` starts the names of its view state, `NAME-sort` and `NAME-page`. `on_open` is told the index of a
    clicked row. `complete` adds the columns that are too slow to work out for all rows. `download` makes the
    downloads' table from the sorted rows; by default it is the one shown.
    """
    table, arrows = as_sorted(table, f"{name}-sort")
    page, pages = view.get(f"{name}-page", 0), -(-len(table) // _ROWS)
    page = page if type(page) is int and 0 <= page < pages else 0
    rows = complete(table.iloc[page * _ROWS : (page + 1) * _ROWS])
    columns = {key: column for key, column in columns.items() if key in rows}
    titles = {key: column.title for key, column in columns.items()}
    stem = name.rpartition(".")[2]

    def sort() -> None:
        sort_by(f"{name}-sort", st.session_state[stem].sort)
        view.put(f"{name}-page", None)

    content = {
        "alt": alt,
        "ids": rows.index.tolist() if on_open else None,
        "page": page,
        "pages": pages,
        "range": f"{page * _ROWS + 1:,}–{page * _ROWS + len(rows):,} of {len(table):,}",
        "columns": [
            {
                **{name: getattr(column, name) for name in ("title", "help", "share", "colours")},
                "number": column.number is not None,
                "key": key if key in table else None,
                "arrow": arrows.get(key, ""),
                "cells": [column.text(value) for value in rows[key]],
            }
            for key, column in columns.items()
        ],
    }
    with st.container(gap=None):
        st.components.v2.component("listing", css=_CSS, js=_JS)(
            key=stem,
            data=content,
            on_sort_change=sort,
            on_page_change=lambda: view.put(f"{name}-page", st.session_state[stem].page, 0),
            on_open_change=lambda: on_open and on_open(st.session_state[stem].open),
        )
        with st.container(horizontal=True, horizontal_alignment="right"):
            as_shown = download or (lambda rows: complete(rows)[list(titles)].rename(columns=titles))
            show_downloads(lambda: as_shown(table), stem)
