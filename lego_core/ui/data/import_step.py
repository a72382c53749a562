"""Importing a file: a preview of what was understood, all of which can be changed."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st

from lego_core.data import limits
from lego_core.data.catalogue import library
from lego_core.data.dataset import Dataset
from lego_core.data.draft import ATTRIBUTE, KINDS, ROLES, Draft, describe_columns
from lego_core.data.inference.interpret import Reading
from lego_core.data.notices import as_notice
from lego_core.data.options import ReadOptions
from lego_core.data.readers import sources
from lego_core.data.readers.files import File
from lego_core.errors import LegoError
from lego_core.text.phrases import counted
from lego_core.ui.shared.reading import show_notice, show_notices, show_option
from lego_core.ui.shared.text import plain

_SHOWN_PROBLEMS, _FEW_COLUMNS = 3, 12


def show_import() -> str | None:
    """Draw the import step. Once the user imports, return the new dataset's reference."""
    draft = _choose_files()
    if draft is None:
        st.caption(
            "One row for each case, and the labels as yes/no columns or as one column of tags. CSV, TSV, "
            "Excel, Parquet, LIBSVM or ARFF with its XML, also as gz, bz2 or zip. "
            "Add a second file for test rows or for the labels. Nothing leaves this computer."
        )
        return None
    outcome = draft.outcome
    reading = None if isinstance(outcome, LegoError) else outcome
    problems = [as_notice(outcome)] if isinstance(outcome, LegoError) else outcome.problems
    for problem in problems[:_SHOWN_PROBLEMS]:
        show_notice(st.error, problem, draft.change)
    if reading and reading.question:
        show_notice(st.warning, reading.question, draft.change)
    summary = st.container()
    left, right = st.columns([1, 2], gap="large")
    with left:
        st.subheader("How it is read", anchor=False)
        _show_options(draft, reading)
    with right:
        if reading is None:
            _show_first_lines(draft, expanded=True)
            return None
        st.subheader("Columns", anchor=False)
        _show_columns(draft, reading)
        _show_first_lines(draft, expanded=False)
    with summary:
        imported = _confirm(reading.dataset) if reading.dataset else None
        show_notices(reading.notices, draft.change)
    return imported


def _choose_files() -> Draft | None:
    left, right = st.columns([2, 1], gap="large")
    uploads = left.file_uploader(
        "Upload one or more files", accept_multiple_files=True, max_upload_size=limits.MAX_FILE_BYTES // 10**6
    )
    path = (
        right.text_input("Or the path of a file on this computer", disabled=bool(uploads)).strip().strip('"')
    )
    second = None
    if path and not uploads:
        second = right.text_input("Path of a second file: test rows or labels (optional)").strip().strip('"')
    paths = [Path(each) for each in (path, second) if each and not uploads]
    identity: list[Any] = [upload.file_id for upload in uploads] or [(each, _changed(each)) for each in paths]
    if not identity:
        st.session_state.pop("draft", None)
        return None
    if st.session_state.get("draft", (None,))[0] != identity:
        files = (
            sources.unpacked([File(upload.name, upload.getvalue()) for upload in uploads]) if uploads else []
        )
        for each in paths:
            files += [file for file in sources.gather(each, ReadOptions())[0] if file not in files]
        st.session_state["draft"] = identity, Draft(files)
    return st.session_state["draft"][1]


def _changed(path: Path) -> float | None:
    """So that a file is read again once the user has corrected it."""
    try:
        return path.expanduser().stat().st_mtime
    except (OSError, ValueError, RuntimeError):
        return None


def _key(draft: Draft, name: str) -> str:
    """Widgets are drawn afresh from the draft after each change."""
    return f"import-{name}-{id(draft)}-{draft.changes}"


def _show_options(draft: Draft, reading: Reading | None) -> None:
    found = reading.understood if reading else {}
    files = [file.name for file in draft.files if file.suffix != ".xml"]
    applies = {
        "sheet": bool(draft.sheets),
        "separator": "separator" in found if reading else not draft.sheets,
        "header_row": not reading or "header_row" in found,
        "decimal": not reading or not reading.table.strict,
        "date_order": not reading or any(column.typed.kind == "date" for column in reading.columns.values()),
        "tag_separator": bool(reading and reading.tag_columns),
        "test_file": len(files) > 1,
        "labels_file": len(files) > 1,
        "missing": True,
        "unknown_labels": True,
    }
    for name in filter(applies.get, applies):
        among = files if name.endswith("file") else draft.sheets
        show_option(name, draft.options, _key(draft, "option"), draft.change, found.get(name), among)


def _show_columns(draft: Draft, reading: Reading) -> None:
    labels, editor, names = _key(draft, "labels"), _key(draft, "columns"), list(reading.columns)
    st.multiselect(
        "Labels",
        names,
        reading.labels,
        help="The yes/no columns to explain or predict, or one column of tags.",
        wrap=True,
        key=labels,
        on_change=lambda: draft.set_labels(st.session_state[labels]),
    )

    if len(names) > _FEW_COLUMNS:
        with st.popover("Take a range of columns as the labels", type="tertiary", key=_key(draft, "range")):
            first = st.selectbox("First label", range(len(names)), format_func=names.__getitem__)
            last = st.selectbox("Last label", range(len(names)), len(names) - 1, names.__getitem__)
            chosen = names[min(first, last) : max(first, last) + 1]
            st.button(f"Take {counted(len(chosen), 'column')}", on_click=draft.set_labels, args=[chosen])

    def edited() -> None:
        kinds = {title: kind for kind, title in KINDS.items()}
        for row, cells in st.session_state[editor]["edited_rows"].items():
            if isinstance(now := draft.outcome, Reading):
                draft.set_role(
                    now, names[int(row)], cells.get("Role") or ATTRIBUTE, kinds.get(cells.get("Type"))
                )

    st.data_editor(
        describe_columns(reading),
        hide_index=True,
        disabled=["Column", "First values", "Note"],
        column_config={
            "Role": st.column_config.SelectboxColumn(options=ROLES, required=True),
            "Type": st.column_config.SelectboxColumn(options=list(KINDS.values())),
        },
        placeholder="",
        alt="Each column's role and type, which can be changed",
        key=editor,
        on_change=edited,
    )
    st.caption("Double-click a role or a type to change it.")


def _show_first_lines(draft: Draft, expanded: bool) -> None:
    file = next((file for file in draft.files if file.suffix != ".xml"), draft.files[0])
    try:
        lines = file.text[:200_000].splitlines()[:15]
    except LegoError:
        return  # a workbook or Parquet file has no lines
    with st.expander(f"First lines of {plain(file.name)}", expanded=expanded, type="compact"):
        st.code("\n".join(line[:300] for line in lines), language=None, line_numbers=True)


def _confirm(dataset: Dataset) -> str | None:
    size = dataset.summary
    counts = (counted(int(size[f"{noun}s"]), noun) for noun in ("row", "attribute", "label"))
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{', '.join(counts)}.** Check the reading below, then import.", width="stretch")
        name = st.text_input(
            "Name",
            dataset.name,
            key=f"import-name-{dataset.name}",
            label_visibility="collapsed",
            placeholder="Name",
            icon=":material/edit:",
            width=320,
        )
        confirmed = st.button("Import", type="primary", icon=":material/check:")
    return library.store(replace(dataset, name=name)) if confirmed else None
