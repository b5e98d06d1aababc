"""What every lesson must have. That it runs, and that its claims hold, is nbval's job."""

import ast
import re
import symtable
from itertools import pairwise

import nbformat
import numpy as np
import pandas as pd
import pytest

import xaikit as xk
from support import ROOT
from xaikit.course import check, quiz
from xaikit.course.contents import table_of_lessons
from xaikit.course.exercises import all_exercises

LESSONS = sorted((ROOT / "notebooks" / "lessons").glob("*.ipynb"))
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def cells(path, kind=None):
    return [cell for cell in nbformat.read(path, 4).cells if kind in (None, cell.cell_type)]


def tagged(cell, tag):
    return tag in cell.metadata.get("tags", [])


def is_exercise(cell):
    return cell.cell_type == "code" and re.search(r"^check\(", cell.source, re.M)


def run_check(exercise, solution=""):
    """Run an exercise's cell with `solution` in place of the stub, and return its feedback."""
    *stub, call = ast.parse(exercise.source).body
    names = {"np": np, "pd": pd, "xk": xk, "check": check}
    exec(ast.unparse(stub) + "\n" + solution, names)
    return eval(ast.unparse(call), names)


def in_view(cell):
    return not (tagged(cell, "remove-cell") or tagged(cell, "hide-input"))


def is_slider(cell):
    return cell.cell_type == "code" and re.search(r"^slider\(", cell.source, re.M)


def is_figure(cell):
    return "mystnb" in cell.metadata or is_slider(cell)


@each_lesson
def test_stored_without_outputs(path):
    nbformat.validate(nbformat.read(path, 4))
    for cell in cells(path):
        assert not cell.get("outputs") and cell.get("execution_count") is None


@each_lesson
def test_code_in_view_is_short_and_fits_the_column(path):
    blocks = [cell.source for cell in cells(path, "code") if in_view(cell)]
    for cell in cells(path, "markdown"):
        blocks += re.findall(r"```python\n(.*?)```", cell.source, re.S)
    for block in blocks:
        assert len(block.splitlines()) <= 25, block
        assert not [line for line in block.splitlines() if len(line) > 76]


@each_lesson
def test_folded_code_is_folded_in_jupyterlab_too(path):
    for cell in cells(path, "code"):
        assert cell.metadata.get("jupyter", {}).get("source_hidden", False) != in_view(cell)


@each_lesson
def test_each_exercise_starts_unattempted_and_its_folded_solution_passes(path):
    lesson = cells(path)
    exercises = [i for i, cell in enumerate(lesson) if is_exercise(cell)]
    assert 2 <= len(exercises) <= 5
    for i in exercises:
        assert tagged(lesson[i], "remove-output") and tagged(lesson[i + 1], "solution")
        folded = lesson[i + 1].source.partition("<summary>Solution</summary>")[2]
        solution = re.search(r"```python\n(.*?)```", folded, re.S)[1]
        assert run_check(lesson[i]).status == "unattempted"
        assert run_check(lesson[i], solution).status == "correct"


@each_lesson
def test_a_hint_comes_before_each_solution_and_one_task_is_open(path):
    solutions = [cell for cell in cells(path) if tagged(cell, "solution")]
    for cell in solutions:
        assert re.findall("<summary>(.*?)</summary>", cell.source) == ["Hint", "Solution"]
    assert len(solutions) > sum(bool(is_exercise(cell)) for cell in cells(path))


def test_every_exercise_is_in_exactly_one_lesson():
    code = "\n".join(cell.source for path in LESSONS for cell in cells(path, "code"))
    in_lessons = [name for name in all_exercises() if not name.startswith("hw-")]
    assert sorted(re.findall(r'^check\(\s*"([^"]+)"', code, re.M)) == sorted(in_lessons)


@each_lesson
def test_the_quiz_cannot_be_passed_by_its_looks(path):
    name = path.stem[3:]
    assert any(cell.source == f'quiz("{name}")' for cell in cells(path, "code"))
    questions = quiz(name).questions
    assert 3 <= len(questions) <= 6
    places = [[option.correct for option in q.options].index(True) for q in questions]
    longest = [max(q.options, key=lambda option: len(option.text)).correct for q in questions]
    assert len(set(places)) > 1
    assert sum(longest) <= len(questions) / 2


def global_names(source):
    """The module-level names that some code assigns, and those that it uses."""
    top = symtable.symtable(source, "cell", "exec")
    assigned = {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
    used, scopes = set(), [top]
    for scope in scopes:
        scopes += scope.get_children()
        used |= {s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()}
    return assigned, used


@each_lesson
def test_claims_are_hidden_and_nothing_in_view_depends_on_them(path):
    from_hidden_cells = set()
    for cell in cells(path, "code"):
        hidden = tagged(cell, "remove-cell")
        assert hidden == ("with claims() as claim:" in cell.source)
        assigned, used = global_names(cell.source)
        if hidden:
            from_hidden_cells |= assigned
        else:
            from_hidden_cells -= assigned
            assert not used & from_hidden_cells
    assert "claim" in from_hidden_cells


@each_lesson
def test_figures_have_alternative_text(path):
    for cell in cells(path, "code"):
        draws = re.search(r"^\S.*(plt\.subplots|\.plot|canvas)\(", cell.source, re.M)
        if draws and not tagged(cell, "remove-cell"):
            assert cell.metadata["mystnb"]["image"]["alt"]


@each_lesson
def test_figures_have_numbered_captions_and_the_quiz_asks_about_one(path):
    lesson = cells(path)
    after_figures = [after for cell, after in pairwise(lesson) if is_figure(cell)]
    assert after_figures == [cell for cell in lesson if tagged(cell, "caption")]
    names = [f"Figure {int(path.stem[:2])}.{k + 1}" for k in range(len(after_figures))]
    for name, caption in zip(names, after_figures, strict=True):
        assert caption.source.startswith(f"**{name}.** ")
    asked = " ".join(question.text for question in quiz(path.stem[3:]).questions)
    prose = " ".join(cell.source for cell in cells(path, "markdown"))
    mention = rf"Figure {int(path.stem[:2])}\.\d+"
    assert re.search(mention, asked)
    assert set(re.findall(mention, asked + prose)) == set(names)


@each_lesson
def test_the_lesson_has_a_slider_key_points_and_the_closing_sections(path):
    lesson = cells(path)
    assert any(map(is_slider, lesson))
    key_points = [cell for cell in lesson if tagged(cell, "key-point")]
    assert len(key_points) >= 5
    assert all(cell.source.startswith("> **") for cell in key_points)
    headings = [
        heading
        for cell in cells(path, "markdown")
        for heading in re.findall("^## (.*)", cell.source, re.M)
    ]
    assert headings[-4:] == ["Strengths and limits", "Quiz", "Exercises", "Sources"]


@each_lesson
def test_links_lead_somewhere_and_the_lesson_is_listed(path):
    for cell in cells(path, "markdown"):
        for target in re.findall(r"\]\(([\w./-]+\.(?:ipynb|md))\)", cell.source):
            # Only notebooks come with a student's copy of the course.
            found = (path.parent / target).resolve()
            assert found.is_file() and found.is_relative_to(ROOT / "notebooks")
    assert re.search(rf"\]\(lessons/{path.name}\) \| \S.*\? \|", table_of_lessons())


@each_lesson
def test_a_lesson_that_uses_a_method_names_the_files_that_define_it(path):
    prose = " ".join(cell.source for cell in cells(path, "markdown"))
    links = re.findall(r"((?:`\w+`\sand\s)?`\w+`)\sin\s`(xaikit/[\w/]+\.py)`", prose)
    assert len(links) == prose.count("`xaikit/")
    for functions, file in links:
        for function in re.findall(r"`(\w+)`", functions):
            assert f"\ndef {function}(" in (ROOT / file).read_text(encoding="utf-8")
    assert links or not methods_called(path) - methods_called(*LESSONS[: LESSONS.index(path)])


def methods_called(*paths):
    code = "\n".join(cell.source for path in paths for cell in cells(path, "code"))
    return set(re.findall(r"xk\.(\w+)\(", code))


@each_lesson
def test_the_lesson_holds_its_entry_for_the_teachers_guide(path):
    opening, *_, notes = cells(path)
    last_paragraph = " ".join(opening.source.split("\n\n")[-1].split())
    assert re.match(r"Allow \d+ minutes.* This lesson needs ", last_paragraph)
    assert tagged(notes, "teacher")
    assert "- *Misconceptions:* " in notes.source and "- *Discuss:* " in notes.source
