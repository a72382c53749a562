"""The labels: which columns hold them, and their value in each row."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np

from lego_core.data import limits
from lego_core.data.inference import binary, tags
from lego_core.data.inference.columns import Column
from lego_core.data.inference.proposal import propose_labels
from lego_core.data.notices import Notice, ReadError, Remedy
from lego_core.data.options import ReadOptions
from lego_core.data.table import Table
from lego_core.errors import LegoError
from lego_core.text.phrases import listed


@dataclass(frozen=True)
class LabelChoice:
    columns: list[str]
    tags: tuple[str, ...] = ()  # if the user named some of a column's tags
    passed_over: list[str] = field(default_factory=list)  # labels that the file declares and the user omits
    question: Notice | None = None  # the columns are only a proposal
    tag_separator: str | None = None  # which the proposal takes for granted


def choose_labels(
    table: Table, free: list[Column], ignored: Collection[str], options: ReadOptions, notices: list[Notice]
) -> LabelChoice:
    """The user's word, else the file's, else a proposal. `free` holds the columns without another role."""
    names = {column.name for column in free}
    declared = [name for name in table.labels if name in names]
    if options.labels:
        try:
            named = set(table.find(options.labels))
        except LegoError:
            for column in free:
                is_list = column.name in declared or tags.looks_like_tags(column, options.tag_separator)
                if is_list and set(options.labels) <= set().union(*tags.tag_lists(column, [])):
                    return LabelChoice([column.name], options.labels)
            raise
        chosen = named.difference(ignored)
        columns = [name for name in table.columns if name in chosen]
        passed_over = [name for name in declared if name not in named]
    elif table.labels:
        columns, passed_over = declared, []
    else:
        proposal = propose_labels(free, table.source)
        if not proposal.question:
            notices.append(Notice(f"The labels were taken from {listed(proposal.labels)}."))
        is_too_wide = proposal.question and len(proposal.labels) > limits.MAX_LABELS
        return LabelChoice(
            [] if is_too_wide else proposal.labels, (), [], proposal.question, proposal.tag_separator
        )
    question = Notice(f"Every label of {table.source} has another role.", Remedy("name others", "labels"))
    return LabelChoice(columns, (), passed_over, None if columns else question)


def read_labels(
    columns: list[Column], choice: LabelChoice, tag_columns: list[str], notices: list[Notice]
) -> dict[str, np.ndarray]:
    """YES, NO or UNKNOWN for each label and row. The columns that hold tags are added to `tag_columns`."""
    table, options = columns[0].table, columns[0].options
    limits.check_labels(table.source, len(columns))
    found = {column.name: binary.read_binary(column) for column in columns}
    if any(each.problem for each in found.values()) and (no := binary.shared_no(columns)):
        notices.append(Notice(f"{listed([no])} was read as no, and each label's own wording as yes."))
        found = {column.name: binary.read_binary(column, (no,)) for column in columns}
    tagged = {}
    for column in columns:
        if not (problem := found[column.name].problem):
            continue
        separator = options.tag_separator or choice.tag_separator
        is_alone = len(columns) == 1 and column.typed.kind == "nominal" and not binary.may_be_binary(column)
        if not (is_alone or options.tag_separator or tags.looks_like_tags(column, separator)):
            advice = [] if options.labels else [Remedy("name the labels, if this is none", "labels")]
            raise ReadError(problem.fact, *problem.remedies, *advice)
        del found[column.name]
        tag_columns.append(column.name)
        as_tags = Column(table, column.name, replace(options, tag_separator=separator), "nominal")
        tagged[column.name] = tags.read_tags(as_tags, choice.tags, notices)
    labels = binary.settle_labels(found, options, notices)
    for name, values in tagged.items():
        prefix = f"{name}: " if len(columns) > 1 else ""
        labels.update({prefix + tag: rows for tag, rows in values.items()})
    if not labels:
        raise ReadError(f"{listed(choice.columns)} holds no tags.", Remedy("name other labels", "labels"))
    limits.check_labels(table.source, len(labels))
    return labels
