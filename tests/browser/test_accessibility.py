"""axe-core finds no fault in the book, a deck or a feedback page, and the book suits a phone."""

import nbformat
import pytest
from playwright.sync_api import expect

from book._slides.decks import SLIDES
from made_up_class import cell, sums
from support import visit
from xaikit.teacher.homework import written
from xaikit.teacher.homework.classroom import Record
from xaikit.teacher.homework.feedback.page import Marks
from xaikit.teacher.homework.feedback.page import page as feedback_page
from xaikit.teacher.homework.master import read_master

LESSON = "notebooks/lessons/04-partial-dependence"
# One page of each kind.
PAGES = ["book/welcome", "book/setup", "book/teaching", "book/reference/pdp", LESSON, "search"]
PHONE = {"width": 390, "height": 700}
SCHEMES = ("light", "dark")
RUN_AXE = """async () => {
  document.querySelectorAll('main details').forEach(folded => folded.open = true);
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  await Promise.allSettled(document.getAnimations().map(animation => animation.finished));
  const rules = {'target-size': {enabled: true}};
  const {violations} = await axe.run({resultTypes: ['violations'], elementRef: true, rules});
  // axe takes a header that holds only a formula for empty, but its MathML is there to be read.
  const isFalse = (rule, node) =>
    rule.id === 'empty-table-header' && node.element.querySelector('math');
  return violations.flatMap(rule => rule.nodes.filter(node => !isFalse(rule, node))
    .map(node => `${rule.id}: ${node.html.slice(0, 150)} ${node.failureSummary}`));
}"""


@pytest.fixture
def violations(page, axe):
    def run():
        page.evaluate(axe)
        return page.evaluate(RUN_AXE)

    return run


def test_axe_reports_a_planted_fault(page, violations):
    page.set_content('<main><p style="color: #ccc">Pale text</p></main>')
    assert any(fault.startswith("color-contrast") for fault in violations())


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("name", PAGES)
def test_a_page_of_the_book(site, page, violations, name, scheme):
    page.emulate_media(color_scheme=scheme)
    visit(page, site, name)
    assert page.locator("html").get_attribute("data-theme") == scheme
    assert not violations()


def test_a_page_whose_icons_are_drawn_before_its_last_script_arrives(site, page, violations):
    def late(route):
        page.wait_for_selector("svg.theme-switch", state="attached")
        route.fallback()

    page.route("**/bootstrap.js*", late)
    visit(page, site, "book/welcome")
    assert not violations()


def test_a_lesson_on_a_phone(site, page, violations):
    page.set_viewport_size(PHONE)
    visit(page, site, LESSON)
    assert not violations()


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_deck(site, page, violations, scheme):
    """The layout for printing shows every slide at once."""
    page.emulate_media(color_scheme=scheme)
    for view in ("", "?print-pdf"):
        page.goto((SLIDES / "04-partial-dependence.html").as_uri() + view)
        page.evaluate("deckReady")
        assert not violations()


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_feedback_page(page, violations, tmp_path, scheme):
    nbformat.write(sums(), tmp_path / "sums.ipynb")
    master = read_master(tmp_path / "sums.ipynb")
    notebook = nbformat.from_dict(master.blank)
    entries = [
        {"name": name, "given": "1", "expected": "2", "message": "Check the sign.", "right": right}
        for name, right in (("a", True), ("b", False))
    ]
    verdict = {"entries": entries, "working": "Divide by two: $$\\frac{1}{2}$$"}
    cell(notebook, "half-points").metadata["xaikit"] = {"verdict": verdict}
    cell(notebook, "written").source = written.to_html("# Mine\n$x<y$\n\n|a|b|\n|-|-|\n|1|2|")
    marks = Marks({"double-points": 4, "half-points": 1.5, "written": None}, {"half": "See $a_1$."})
    record = Record("007", "Ana", None, None, "")
    page.emulate_media(color_scheme=scheme)
    page.set_content(feedback_page(master, record, notebook, marks, solutions=True))
    assert page.locator(".right").count() and page.locator(".wrong").count()
    assert not violations()


def test_a_finger_can_hold_a_slider(site, page):
    page.set_viewport_size(PHONE)
    visit(page, site, LESSON)
    assert page.locator(".xk-slider input").first.bounding_box()["height"] >= 44


def test_the_contents_drawer_closes_when_a_section_is_chosen(site, page):
    page.set_viewport_size(PHONE)
    visit(page, site, LESSON)
    page.locator("button.secondary-toggle:visible").click()
    drawer = page.locator("#pst-secondary-sidebar-modal")
    drawer.get_by_role("link", name="Exercises").click()
    expect(drawer).to_be_hidden()
    expect(page.locator("#exercises > h2")).to_be_in_viewport(timeout=60_000)


@pytest.mark.parametrize("name", [LESSON, "notebooks/lessons/17-explaining-images"])
def test_the_links_to_the_previous_and_the_next_page_are_whole(site, page, name):
    page.set_viewport_size({"width": 320, "height": 600})
    visit(page, site, name)
    parts = page.locator(".prev-next-area :is(a, p, svg, i)")
    outside = """parts => parts.filter(part => {
      const box = part.getBoundingClientRect();
      const area = part.closest('.prev-next-area').getBoundingClientRect();
      return box.left < area.left - 1 || box.right > Math.min(area.right, innerWidth) + 1
        || (part.matches('p') && part.scrollWidth > part.clientWidth + 1);
    }).map(part => part.outerHTML)"""
    assert parts.count() and not parts.evaluate_all(outside)
