import re
from pathlib import Path
from urllib.parse import unquote, urldefrag

import pytest
from bs4 import BeautifulSoup

import xaikit
from support import BOOK, ROOT, visit

TOC = (ROOT / "_toc.yml").read_text(encoding="utf-8")
PAGES = re.findall(r"(?:root|file): (\S+)", TOC)
# The pages of the methods are all made alike, so the browser visits only one.
PAGES.append("book/reference/pdp")
LESSON = "notebooks/lessons/04-partial-dependence"

PROSE = """() => {
  const copy = document.querySelector('article').cloneNode(true);
  copy.querySelectorAll('pre, code, mjx-container, script, style').forEach(part => part.remove());
  return copy.textContent;
}"""
BAD_IMAGES = """() => [...document.querySelectorAll('article img')]
  .filter(image => !image.naturalWidth || image.alt.length < 20 || /\\.(png|webp)$/.test(image.alt))
  .map(image => image.alt || image.src.slice(0, 80))"""
CUT = Path(__file__).with_name("cut.js").read_text(encoding="utf-8")
DISTORTED = """() => [...document.querySelectorAll('article img')].filter(image => {
  const {width, height} = getComputedStyle(image), ratio = image.naturalWidth / image.naturalHeight;
  return Math.abs(parseFloat(width) / parseFloat(height) / ratio - 1) > 0.03;
}).map(image => image.alt)"""
LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 700}
LESSON_OF = {
    "PDP": 4,
    "partial dependence plot": 4,
    "ALE": 5,
    "DALE": 6,
    "H-statistic": 7,
    "ICE": 8,
    "RHALE": 9,
    "permutation importance": 11,
    "Shapley": 12,
    "Shapley values": 12,
    "SHAP": 13,
    "LIME": 14,
    "counterfactual": 15,
    "t-SNE": 16,
    "tsne": 16,
    "PCA": 16,
    "Grad-CAM": 17,
    "saliency": 17,
}


@pytest.fixture
def page(shared_tab):
    shared_tab.faults.clear()
    shared_tab.set_viewport_size(LAPTOP)
    return shared_tab


def search(page, site, query):
    page.goto(f"{site}search.html?q={query}")
    page.get_by_text("Search finished").wait_for()
    page.wait_for_function("!document.querySelector('ul.search li:not(:has(.context, span))')")
    return page.locator("ul.search")


def leads_somewhere(link):
    path, anchor = urldefrag(unquote(link))
    target = BOOK / path.split("?")[0]
    return target.exists() and (not anchor or f'id="{anchor}"' in target.read_text("utf-8"))


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_whole_offline_and_nothing_is_cut_unnoticed(site, page, name):
    visit(page, site, name)
    assert not re.findall(
        r".{0,30}(?:\\[a-zA-Z([]|\$[^$]*[\\^_][^$]*\$).{0,30}", page.evaluate(PROSE)
    )
    assert not page.locator("mjx-merror, [data-mjx-error]").count()
    assert not page.evaluate(BAD_IMAGES)
    links = set(page.evaluate("[...document.querySelectorAll('a[href]')].map(a => a.href)"))
    inside = [link.removeprefix(site) for link in links if link.startswith(site)]
    assert not [link for link in inside if not leads_somewhere(link)]
    for screen in (LAPTOP, PHONE):
        page.set_viewport_size(screen)
        assert not page.evaluate(CUT)
        assert not page.evaluate(DISTORTED)
        assert page.evaluate("document.documentElement.scrollWidth") <= screen["width"]
        if screen is LAPTOP and "lessons" in name:
            assert not page.locator(".cell > .cell_input .xk-wide").all_inner_texts()
    assert page.locator(".xk-how-to-run").count() == ("lessons" in name)
    assert not page.faults


def test_each_methods_page_links_to_its_result_and_shows_no_markup(site):
    for name in filter(lambda name: callable(getattr(xaikit, name)), xaikit.__all__):
        html = (BOOK / "book" / "reference" / f"{name}.html").read_text(encoding="utf-8")
        article = BeautifulSoup(re.search("(?s)<article.*</article>", html)[0], "html.parser")
        assert article.select(".field-list a[href^='../api.html#']") or name in (
            "report",
            "settings",
        ), name
        for part in article.select(".math, pre"):
            part.extract()
        assert not re.findall(r".{0,30}(?:`|\\| -- |[“”‘’]).{0,30}", article.get_text()), name


def test_wide_code_scrolls_by_keyboard_and_is_reported_without_its_sign(site, page):
    page.set_viewport_size(PHONE)
    visit(page, site, LESSON)
    code = page.locator(".cell > .cell_input pre.xk-wide").first
    code.press("ArrowRight")
    page.wait_for_function("document.activeElement.scrollLeft > 0")
    code.evaluate("code => code.previousElementSibling.remove()")
    assert len(page.evaluate(CUT)) == 1


@pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_figures_and_slider_frames_enlarge_by_click_and_by_keyboard(site, page, screen):
    page.set_viewport_size(screen)
    visit(page, site, LESSON)
    enlarged = page.locator(".xk-enlarged img")
    for kind in (".cell_output > img", ".xk-slider img:visible"):
        figure = page.locator(kind).first
        figure.click()
        assert enlarged.get_attribute("alt") == figure.get_attribute("alt")
        assert enlarged.bounding_box()["width"] > 1.15 * figure.bounding_box()["width"]
        page.keyboard.press("Escape")
        assert enlarged.is_hidden()
        page.keyboard.press("Enter")  # the focus is back on the figure
        assert enlarged.is_visible()
        page.get_by_role("button", name="Close", exact=True).click()
        assert enlarged.is_hidden()


def test_the_name_of_a_method_finds_its_lesson_first(site, page):
    first = search(page, site, "ALE").locator("a").first
    assert first.inner_text() == "5. Accumulated local effects"
    best = "query => Search._performSearch(...Search._parseQuery(query)).at(-1)[1]"
    found = {name: page.evaluate(best, name).partition(".")[0] for name in LESSON_OF}
    assert found == {name: str(number) for name, number in LESSON_OF.items()}


def test_search_gives_away_no_answer(site, page):
    visit(page, site, LESSON)
    answers = page.locator(".xk-quiz details > div, .xk-solution p").all_text_contents()
    html = page.request.get(page.url).text()
    results = search(page, site, "right answer")
    assert results.locator(".context").count()
    assert not re.search("✓|✗|Quiz key", results.inner_text())
    searched = page.evaluate("html => Search.htmlToText(html)", html)
    assert answers
    assert "marginal distribution" in searched
    assert not [answer for answer in answers if answer in searched]


def test_the_photo_notebook_shows_its_stored_pictures(site, page):
    visit(page, site, "notebooks/extras/photo-lime")
    stored = list(ROOT.glob("notebooks/extras/pictures/photo-lime/*.jpg"))
    assert page.locator(".cell_output img:visible").count() == len(stored) > 0


def test_a_slider_moves_by_keyboard(site, page):
    visit(page, site, LESSON)
    slider = page.locator(".xk-slider").first
    before = slider.locator("img:visible").get_attribute("src")
    slider.locator("input").focus()
    page.keyboard.press("ArrowLeft")
    shown = slider.locator("img:visible")
    assert shown.get_attribute("src") != before
    assert slider.locator("output").inner_text() == shown.get_attribute("data-value")


def test_a_quiz_hides_its_answers_and_is_answered_by_keyboard(site, page):
    visit(page, site, LESSON)
    quiz = page.locator(".xk-quiz")
    assert not re.search("✓|✗", quiz.inner_text())
    quiz.locator("summary").first.focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    assert len(re.findall("✓|✗", quiz.inner_text())) == 1
    assert re.search("✓|✗", quiz.locator("details").nth(1).inner_text())


def test_a_lesson_and_the_guide_link_to_its_slides_and_its_download_has_no_outputs(site, page):
    for name in ("book/teaching", LESSON):
        visit(page, site, name)
        for suffix in ("html", "pdf"):
            assert page.locator(f"article a[href$='slides/{Path(LESSON).name}.{suffix}']").count()
    download = page.locator("a.btn-download-source-button").evaluate("link => link.href")
    assert page.locator(".xk-how-to-run a[download]").evaluate("link => link.href") == download
    assert page.request.get(download).body() == (ROOT / f"{LESSON}.ipynb").read_bytes()
