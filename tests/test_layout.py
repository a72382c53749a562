"""Rules about the source that the import contracts cannot state."""

import re
from collections import Counter
from pathlib import Path

import grimp
import networkx as nx

import lego_core


def test_no_modules_import_each_other_in_a_circle():
    imports = grimp.build_graph("lego_core", exclude_type_checking_imports=True, cache_dir=None)
    graph = nx.DiGraph({name: imports.find_modules_directly_imported_by(name) for name in imports.modules})
    # `plot` and a notebook's display import a chart when they are called; the contract lists them.
    graph.remove_edges_from(
        [(one, other) for one, other in graph.edges if ".charts." in other and ".charts." not in one]
    )
    assert graph.number_of_edges() > 500
    assert [circle for circle in nx.strongly_connected_components(graph) if len(circle) > 1] == []


def test_no_two_classes_share_a_name():
    texts = (file.read_text("utf-8") for file in Path(lego_core.__file__).parent.rglob("*.py"))
    names = Counter(name for text in texts for name in re.findall(r"^class ([A-Z]\w*)", text, re.M))
    assert len(names) > 100 and [name for name in names if names[name] > 1] == []
