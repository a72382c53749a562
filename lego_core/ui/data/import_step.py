"""Importing a file: a preview of what was understood, all of which can be changed."""

from dataclasses import replace
from pathlib import Path
from secrets import token_hex

import streamlit as st

from lego_core.data import limits
from lego_core.data.catalogue import library
from lego_core.data.dataset import Dataset
from lego_core.data.draft import ROLES, TYPES, Draft, describe_columns, short_names
from lego_core.data.inference.interpret import Reading
from lego_core.data.notices import Notice, as_notice
from lego_core.data.options import MAX_WORDS, ReadOptions
from lego_core.data.readers import sources
from lego_core.data.readers.files import File
from lego_core.errors import LegoError
from lego_core.text.phrases import counted, quoted
from lego_core.ui.shared import address
from lego_core.ui.shared.reading import held, show_notice, show_notices, show_option
from lego_core.ui.shared.text import plain

_SHOWN_PROBLEMS, _FEW_COLUMNS = 3, 12
# Local, so that Back and a reload return to the import, but a link to the page does not.
_PARAMETER = "import"


def _token() -> str | None:
    return address.recall_local(_PARAMETER)


def is_importing() -> bool:
    return _token() is not None


def start_import() -> None:
    address.remember_local(**{_PARAMETER: token_hex(8)})


def end_import() -> None:
    held(_token() or "").clear()
    address.remember_local(**{_PARAMETER: None})


def show_import() -> str | None:
    """Draw the import step. Once the user imports, return the new dataset's reference."""
    draft = _choose_files()
    if draft is None:
        st.caption(
            "One row for each case, and the labels as yes/no columns, counts or one column of tags. "
            "CSV, Excel, Parquet, JSON Lines, Stata, SPSS, LIBSVM or ARFF with its XML, also as gz, "
            "bz2 or zip. Add a second file for test rows or for the labels. Nothing leaves this computer."
        )
        return None
    outcome, imported = draft.outcome, None
    reading = None if isinstance(outcome, LegoError) else outcome
    # In one container, so that the form below keeps its place, and its open list, when messages change.
    with st.container():
        if reading and reading.question:
            fact = reading.question.fact + " Those under Labels are a proposal." * bool(reading.labels)
            ways = [way for way in reading.question.remedies if way.option != "labels" or not reading.labels]
            show_notice(st.warning, Notice(fact, *ways), draft.change)
        problems = [as_notice(outcome)] if isinstance(outcome, LegoError) else outcome.problems
        for problem in problems[:_SHOWN_PROBLEMS]:
            show_notice(st.error, problem, draft.change)
        if reading:
            imported = _confirm(draft, reading.dataset) if reading.dataset else None
            show_notices(reading.notices, draft.change)
    left, right = st.columns([1, 3], gap="large")
    with left:
        st.subheader("How it is read", anchor=False)
        _show_options(draft, reading)
    with right:
        if reading:
            st.subheader("Columns", anchor=False)
            _show_labels(draft, reading)
            _show_columns(draft, reading)
        _show_first_lines(draft, expanded=not reading)
    return imported


def _choose_files() -> Draft | None:
    """The draft is held apart from the widgets, which a reload empties."""
    token = _token() or ""
    kept, (left, right) = held(token), st.columns([2, 1], gap="large")
    uploads = left.file_uploader(
        "Upload one or more files",
        accept_multiple_files=True,
        max_upload_size=limits.MAX_FILE_BYTES // 10**6,
        key=f"upload-{token}",
        on_change=kept.clear,
    )

    def ask_path(label: str, name: str) -> str:
        st.session_state.setdefault(key := f"{name}-{token}", kept.get(name, ""))
        kept[name] = right.text_input(
            label, key=key, disabled=bool(uploads), on_change=kept.pop, args=["draft", None]
        )
        return "" if uploads else kept[name].strip().strip('"')

    path = ask_path("Or the path of a file on this computer", "path")
    second = path and ask_path("Path of a second file: test rows or labels (optional)", "second")
    paths = [Path(each) for each in (path, second) if each]
    stamps = list(map(_modified_at, paths))
    if (uploads or paths) and ("draft" not in kept or kept["stamps"] != stamps):
        files = sources.unpacked([File(each.name, each.getvalue()) for each in uploads]) if uploads else []
        for each in paths:
            files += [file for file in sources.gather(each, ReadOptions())[0] if file not in files]
        kept.update(draft=Draft(files), stamps=stamps)
    elif "draft" in kept and not (uploads or paths):
        left.caption(plain(f"Reading {', '.join(file.name for file in kept['draft'].files)}."))
    return kept.get("draft")


def _modified_at(path: Path) -> float | None:
    """When the file last changed, so that it is read again once the user has corrected it."""
    try:
        return path.expanduser().stat().st_mtime
    except OSError, ValueError, RuntimeError:
        return None


def _key(draft: Draft, name: str) -> str:
    """A widget's key. It is new after each change, so that the widget is drawn afresh from the draft."""
    return f"import-{name}-{id(draft)}-{draft.changes}"


def _show_options(draft: Draft, reading: Reading | None) -> None:
    found = (reading.understood if reading else {}) | {"max_words": MAX_WORDS}
    files = [file.name for file in draft.files if file.suffix != ".xml"]
    applies = {
        "sheet": bool(draft.sheets),
        "labels_sheet": len(draft.sheets) > 1,
        "separator": "separator" in found if reading else not draft.sheets,
        "header_row": not reading or "header_row" in found,
        "decimal": not reading or not reading.table.strict,
        "date_order": not reading or any(column.typed.kind == "date" for column in reading.columns.values()),
        "tag_separator": bool(
            reading and (reading.tag_columns or draft.options.tags or draft.options.tag_separator)
        ),
        "test_file": len(files) > 1,
        "labels_file": len(files) > 1,
        "missing": True,
        "max_words": bool(reading and reading.vocabularies),
        **dict.fromkeys(("means_no", "present_above", "blank_labels", "unknown_labels"), bool(reading)),
    }
    for name in filter(applies.get, applies):
        among = files if name.endswith("file") else draft.sheets
        show_option(name, draft.options, _key(draft, "option"), draft.change, found.get(name), among)


def _show_labels(draft: Draft, reading: Reading) -> None:
    names = list(reading.columns)
    short = short_names(names)
    # One key throughout, unlike the other widgets, or the list would close after each pick.
    key = f"import-labels-{id(draft)}"
    if outdated := set(st.session_state.get(key, reading.labels)) != set(reading.labels):
        st.session_state[key] = reading.labels
    st.multiselect(
        "Labels",
        names,
        # The browser starts from this. Without it, an interrupted first drawing would clear the labels.
        None if outdated else reading.labels,
        format_func=short.__getitem__,
        help="The yes/no columns to explain or predict, or one column of tags.",
        wrap=True,
        key=key,
        on_change=lambda: draft.set_labels(st.session_state[key]),
    )
    if len(names) > _FEW_COLUMNS:
        with st.popover("Take a range of columns as the labels", type="tertiary", key=_key(draft, "range")):
            first = names.index(st.selectbox("First label", names, 0, short.__getitem__))
            last = names.index(st.selectbox("Last label", names, len(names) - 1, short.__getitem__))
            chosen = names[min(first, last) : max(first, last) + 1]
            st.button(f"Take {counted(len(chosen), 'column')}", on_click=draft.set_labels, args=[chosen])


def _show_columns(draft: Draft, reading: Reading) -> None:
    editor, names = _key(draft, "columns"), list(reading.columns)

    def edited() -> None:
        options = {title: option for option, title in TYPES.items()}
        for row, cells in st.session_state[editor]["edited_rows"].items():
            try:
                if cells.get("Role"):
                    draft.set_role(reading, names[int(row)], cells["Role"])
                elif cells.get("Type"):
                    draft.set_type(reading, names[int(row)], options[cells["Type"]])
            except LegoError as error:
                st.toast(plain(error), icon=":material/error:", duration="long")

    st.data_editor(
        describe_columns(reading),
        hide_index=True,
        disabled=["Column", "First values", "Note"],
        column_config={
            "Role": st.column_config.SelectboxColumn(options=ROLES, required=True),
            "Type": st.column_config.SelectboxColumn(options=list(TYPES.values())),
            "Note": st.column_config.Column(width="medium"),
        },
        placeholder="",
        alt="Each column's role and type, which can be changed",
        key=editor,
        on_change=edited,
    )
    st.caption(
        "Double-click a role or a type to change it. **Adjust only** is for a survey's weights and strata: "
        "mining allows for them, but describes no rows by them. Rows of one **Group**, such as a patient, "
        "stay together."
    )


def _show_first_lines(draft: Draft, expanded: bool) -> None:
    file = next((file for file in draft.files if file.suffix != ".xml"), draft.files[0])
    try:
        lines = file.text[:200_000].splitlines()[:15]
    except LegoError:
        return  # a workbook or Parquet file has no lines
    with st.expander(f"First lines of {plain(file.name)}", expanded=expanded, type="compact"):
        st.code("\n".join(line[:300] for line in lines), language=None, line_numbers=True)


def _confirm(draft: Draft, dataset: Dataset) -> str | None:
    size, key = dataset.summary, _key(draft, "name")
    counts = (counted(int(size[f"{noun}s"]), noun) for noun in ("row", "attribute", "label"))
    known = library.reference_of(dataset.fingerprint, imported_only=True)
    old_name = library.imported().get(known or "")
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{', '.join(counts)}.** Check the reading below, then import.", width="stretch")
            name = st.text_input(
                "Name",
                draft.name or old_name or library.free_title(dataset.name),
                key=key,
                on_change=lambda: setattr(draft, "name", st.session_state[key]),
                label_visibility="collapsed",
                placeholder="Name",
                icon=":material/edit:",
                width=320,
            )
            confirmed = st.button("Import", type="primary", icon=":material/check:")
        name = " ".join(name.split())
        if library.free_title(name, known) != name:
            problem = f"Another dataset is named {quoted(name)}." if name else "A dataset needs a name."
            st.error(plain(f"{problem} Type a new one."), icon=":material/error:")
            return None
        if old_name:
            st.caption(
                plain(
                    f"You already have this data, as {quoted(old_name)}. "
                    "It keeps its searches and notes, under the name above."
                )
            )
    return library.store(replace(dataset, name=name)) if confirmed else None
