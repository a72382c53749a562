"""Mulan's XML file, which names the labels of an ARFF file."""

import difflib
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException, ElementTree

from lego_core.data.notices import Notice
from lego_core.data.readers.files import File
from lego_core.data.table import Table
from lego_core.errors import LegoError
from lego_core.text.phrases import quoted


def _label_names(xml: File) -> list[str]:
    try:
        root = ElementTree.fromstring(xml.text.lstrip())
    except DefusedXmlException as error:
        raise LegoError(
            f"{xml.name} declares XML entities, which are not read. Remove its DOCTYPE."
        ) from error
    except ParseError as error:
        raise LegoError(f"{xml.name} is not well-formed XML ({error}). Correct that line.") from error
    names = [node.get("name", "") for node in root.iter() if node.tag.rpartition("}")[2] == "label"]
    if not names:
        raise LegoError(f'{xml.name} names no labels. List each as <label name="…"/>.')
    return names


def name_labels(table: Table, xml: File) -> None:
    """Give the table the labels that the XML names, in the table's own order."""
    names = set(_label_names(xml))
    for name in sorted(names - set(table.columns)):
        close = difflib.get_close_matches(name, [c for c in table.columns if c not in names], 1, 0.5)
        raise LegoError(
            f"{xml.name} names the label {quoted(name)}, which {table.source} lacks. "
            f"Correct the name in one of them{f' (is it {quoted(close[0])}?)' if close else ''}."
        )
    if table.labels and set(table.labels) != names:
        table.notices.append(
            Notice(f"{xml.name} and the -C in {table.source} name different labels. The XML was used.")
        )
    table.labels = tuple(name for name in table.columns if name in names)
