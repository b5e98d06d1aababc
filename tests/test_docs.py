"""The guides keep up with the lessons and the library."""

import inspect
import re

import nbformat
import pytest

import xaikit
import xaikit.course
from support import ROOT

LESSONS = sorted((ROOT / "notebooks" / "lessons").glob("*.ipynb"))
PUBLIC = [
    getattr(module, name)
    for module in (xaikit, xaikit.datasets, xaikit.nets, xaikit.course)
    for name in module.__all__
    if inspect.isfunction(inspect.unwrap(getattr(module, name)))
]


def page(name):
    return (ROOT / "book" / f"{name}.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_the_bibliography_has_a_lessons_sources(path):
    texts = [" ".join(cell.source.split()) for cell in nbformat.read(path, 4).cells]
    [sources] = [text for text in texts if text.startswith("## Sources")]
    titles = re.findall(r'\(\d{4}\), (?:"(.+?)"|\*(.+?)\*)', sources)
    assert titles
    assert not [title for title in map("".join, titles) if title not in page("bibliography")]


@pytest.mark.parametrize("function", PUBLIC, ids=lambda function: function.__name__)
def test_a_public_function_has_an_example(function):
    assert ">>> " in function.__doc__


@pytest.mark.parametrize("function", PUBLIC, ids=lambda function: function.__name__)
def test_no_reference_starts_with_an_initial(function):
    # Sphinx would read "L. Breiman" as item L of a list.
    assert not re.findall(r"^[A-Z]\. .*", inspect.getdoc(function), re.MULTILINE)


def test_the_library_page_names_every_method():
    assert not [
        name for name in xaikit.__all__ if f"xk.{name}" not in page("library") + page("data")
    ]
