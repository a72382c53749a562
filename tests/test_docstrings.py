"""Every public name has a numpydoc docstring, with an example that does what it shows."""

import doctest
import inspect
import re

import pytest

import lego_core as lego
from tests.browser.driver import find_chromium


@pytest.mark.parametrize("name", lego.__all__)
def test_the_docstring_has_sections_and_its_example_runs(name, tmp_path, monkeypatch):
    if name == "save_figure" and not find_chromium():
        pytest.skip("needs Chromium on PATH")
    monkeypatch.chdir(tmp_path)
    public = getattr(lego, name)
    sections = set(re.findall(r"^ *(\w+)\n *---+$", public.__doc__, re.M))
    assert issubclass(public, Exception) if len(sections) < 2 else sections - {"Examples", "References"}
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for example in doctest.DocTestFinder().find(public, name, globs={name: public}):
        runner.run(example)
    assert runner.tries and not runner.failures


def test_a_notebook_can_show_the_signature_of_everything_public():
    publics = [getattr(lego, name) for name in lego.__all__]
    members = [member for public in publics for _, member in inspect.getmembers(public, inspect.isfunction)]
    ours = [
        each
        for each in publics + members
        if inspect.isfunction(each) and each.__module__.startswith("lego_core")
    ]
    assert "go.Figure" in " ".join(str(inspect.signature(each)) for each in ours)
