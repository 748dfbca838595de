"""The website and the slides, built by their commands and read in Chromium."""

import re
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import pytest

from course_lib.notebook_files import exercise_in, lesson_paths, read

pytest.importorskip("myst_nb", reason="the website needs its tools: pip install -e '.[dev]'")
playwright = pytest.importorskip("playwright.sync_api", reason="browser tests need Playwright")
from benchmarks.lab import CHROMIUM, browser_page  # noqa: E402
from benchmarks.website import LOAD_EVERY_PICTURE, bytes_untouched, served  # noqa: E402
from teaching import web  # noqa: E402

pytestmark = [
    pytest.mark.slow,
    pytest.mark.model,
    pytest.mark.xdist_group("website"),  # so that the lessons are recorded once
    pytest.mark.skipif(CHROMIUM is None, reason="browser tests need Chromium on the PATH"),
]
expect = playwright.expect

ROOT = Path(__file__).parents[1]
REPOSITORY = "https://github.com/OWNER/COURSE"
LESSONS = pytest.mark.parametrize("path", lesson_paths(), ids=lambda path: path.stem)
PAGES = [
    "index", "README", "CHANGELOG", "search", "slides/index", "course_lib/data/README",
    *(f"docs/{path.stem}" for path in sorted((ROOT / "docs").glob("*.md"))),
    *(f"notebooks/{path.stem}" for path in lesson_paths()),
]  # fmt: skip
PHONE, LAPTOP = {"width": 390, "height": 800}, {"width": 1280, "height": 720}
LEFTOVER_MATHEMATICS = """() => {
    const copy = document.body.cloneNode(true);
    copy.querySelectorAll('.katex, code, pre, script').forEach(part => part.remove());
    return copy.textContent.match(/.{0,20}(\\$|\\\\[a-z]).{0,20}/g) ?? [];
}"""
# How often the page changes in three frames, after it has had two to settle.
CHANGES_AT_REST = """async () => {
    const frames = async count => { while (count--) await new Promise(requestAnimationFrame); };
    await document.fonts.ready;
    await frames(2);
    let changes = 0;
    const observer = new MutationObserver(records => changes += records.length);
    observer.observe(document.body, {attributes: true, childList: true, subtree: true});
    await frames(3);
    observer.disconnect();
    return changes;
}"""
# Whatever reaches beyond the slide, or beyond the room that the headline leaves.
OVERFLOWING = """() => {
    const slide = Reveal.getCurrentSlide();
    const body = slide.querySelector('.body');
    const parts = slide.querySelectorAll('.sheet :is(h1, h2, img, label, p, li, pre, table, .katex-html > *)');
    const outside = [...parts].filter(part => {
        const box = part.getBoundingClientRect();
        return box.left < -1 || box.top < -1 || box.right > 1281 || box.bottom > 721;
    });
    const cramped = body.scrollHeight > body.clientHeight + 1 || body.scrollWidth > body.clientWidth + 1;
    return [...outside, ...cramped ? [body] : []].map(part => part.outerHTML.slice(0, 80));
}"""


def build(command, folder, *options):
    done = subprocess.run(
        [sys.executable, "-m", f"teaching.{command}", folder, *options],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "WARNING" not in done.stderr and "ERROR" not in done.stderr, done.stderr
    return folder


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return build("site", tmp_path_factory.mktemp("served") / "course", "--repository", REPOSITORY)


@pytest.fixture(scope="module")
def decks(tmp_path_factory):
    return build("slides", tmp_path_factory.mktemp("decks") / "José's decks")


@pytest.fixture(scope="module")
def address(site):
    with served(site) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    with browser_page() as page:
        yield page.context.browser


@pytest.fixture
def page(browser, address):
    """A page that fails the test on a script's error, a missing file, or a request that leaves the site."""
    page = browser.new_page(viewport=LAPTOP)
    faults = []
    elsewhere = re.compile(f"^(?!{re.escape(address)})https?:")
    page.route(elsewhere, lambda route: (faults.append(route.request.url), route.abort()))
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("response", lambda response: response.status >= 400 and faults.append(response.url))
    yield page
    page.close()
    assert faults == []


class Links(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.targets, self.anchors = [], {""}
        self.feed(file.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.targets += [value for name, value in attributes if name in ("href", "src")]
        self.anchors |= {value for name, value in attributes if name == "id"}


def stored_pictures(path):
    """The headline and the text form of each picture in the notebook."""
    outputs = [
        (cell, output.get("data", {})) for cell in read(path).cells for output in cell.get("outputs", [])
    ]
    return [(cell.metadata.headline, data["text/plain"]) for cell, data in outputs if "image/png" in data]


def serious_faults(page):
    page.add_script_tag(path=web.PACKAGES / "axe-core" / "axe.min.js")
    violations = page.evaluate("async () => (await axe.run({resultTypes: ['violations']})).violations")
    serious = [each for each in violations if each["impact"] in ("serious", "critical")]
    return {each["id"]: [node["html"][:150] for node in each["nodes"][:3]] for each in serious}


def shown(figure):
    """What a recorded figure shows, once its pictures have loaded."""
    pictures = """figure => Promise.all([...figure.querySelectorAll('img')].map(async image => {
        image.loading = 'eager';
        await image.decode();
        return image.currentSrc;
    }))"""
    return (*figure.evaluate(pictures), figure.locator(".reading").text_content())


def test_every_link_and_every_frame_leads_somewhere(site):
    pages = {file: Links(file) for file in site.rglob("*.html")}
    assert {site / f"{name}.html" for name in PAGES} <= set(pages)
    broken = []
    for file, links in pages.items():
        for target in filter(lambda target: not target.scheme, map(urlsplit, links.targets)):
            linked = (file.parent / unquote(target.path)).resolve() if target.path else file
            has_the_anchor = linked not in pages or unquote(target.fragment) in pages[linked].anchors
            if not (linked.is_file() and linked.is_relative_to(site) and has_the_anchor):
                broken.append((file.name, target.geturl()))
        for name in re.findall(r'"file":"(.+?)"', file.read_text(encoding="utf-8")):
            if not (site / "_static" / "pictures" / name).exists():
                broken.append((file.name, name))
    assert broken == []
    assert sum(file.stat().st_size for file in site.rglob("*")) < 200e6


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_accessible_in_both_themes_and_fits_a_phone(page, address, name):
    for theme, screen in (("light", LAPTOP), ("dark", PHONE)):
        page.emulate_media(color_scheme=theme)
        page.set_viewport_size(screen)
        page.goto(f"{address}{name}.html")
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        page.evaluate(LOAD_EVERY_PICTURE)
        assert page.evaluate(CHANGES_AT_REST) == 0, theme
        assert page.evaluate("document.documentElement.scrollWidth") <= screen["width"]
        assert serious_faults(page) == {}, theme
    assert page.locator(".katex-error").count() == 0 and page.evaluate(LEFTOVER_MATHEMATICS) == []
    scales = page.locator(".panels img").evaluate_all(
        "images => images.map(image => image.clientWidth / image.getAttribute('width'))"
    )
    assert all(scale > 0.6 for scale in scales)
    assert page.locator("pre:not(.cell_output *)").evaluate_all(
        "all => all.every(code => code.scrollWidth <= code.clientWidth)"
    )


@pytest.mark.parametrize("box", [".cell_output pre", ".panels"])
def test_a_box_that_barely_fits_keeps_still_and_says_when_it_scrolls(page, address, box):
    page.set_viewport_size(PHONE)
    page.goto(f"{address}notebooks/17_inside_a_language_model.html")
    page.evaluate(LOAD_EVERY_PICTURE)
    page.evaluate(CHANGES_AT_REST)
    box = page.locator(f"{box}[tabindex]").first.element_handle()
    needed = box.evaluate("box => box.scrollWidth")
    seen = set()
    for width in range(needed - 30, needed + 30, 6):
        box.evaluate("(box, width) => box.style.width = `${width}px`", width)
        assert page.evaluate(CHANGES_AT_REST) == 0, width
        scrolls = box.evaluate("box => box.scrollWidth > box.clientWidth")
        assert box.evaluate("box => box.hasAttribute('tabindex')") == scrolls
        assert box.evaluate("box => box.nextElementSibling?.textContent == 'Scroll sideways →'") == scrolls
        seen.add(scrolls)
    assert seen == {True, False}


@LESSONS
def test_a_lesson_is_light_and_has_its_findings_its_help_and_its_buttons(page, address, site, path):
    assert 100_000 < bytes_untouched(page, f"{address}notebooks/{path.stem}.html") < 1_500_000
    descriptions = page.locator(".panels img:first-child").evaluate_all("all => all.map(image => image.alt)")
    headlines = [headline for headline, _ in stored_pictures(path)]
    assert len(descriptions) == len(headlines) and all(map(str.startswith, descriptions, headlines))

    exercises = [exercise for cell in read(path).cells if (exercise := exercise_in(path.name, cell))]
    solutions = page.locator("details", has=page.get_by_text("Solution", exact=True))
    assert solutions.count() == len(exercises) == page.get_by_text("Hint", exact=True).count()
    expect(solutions.first.locator("pre")).to_be_hidden()
    solutions.first.locator("summary").press("Enter")
    expect(solutions.first.locator("pre")).to_be_visible()
    expect(solutions.first.locator("pre")).to_have_text(exercises[0].solution_code)

    for name in ("Run on Binder", "Open in Colab"):
        assert re.search(
            f"OWNER/COURSE/.*{path.name}$", page.get_by_role("link", name=name).get_attribute("href")
        )
    assert read(site / "notebooks" / path.name) == read(path)
    assert len(read(site / "colab" / path.name).cells) == len(read(path).cells) + 1


@LESSONS
def test_the_keyboard_moves_every_control_of_every_live_plot(page, address, path):
    page.goto(f"{address}notebooks/{path.stem}.html")
    figures = page.locator(".recording:has(.settings)").all()
    assert len(figures) == sum(text.startswith("<Live plot") for _, text in stored_pictures(path))
    for figure in figures:
        for control in figure.locator("input, select").all():
            pictures = {shown(figure)}
            for key in (
                ["Space", "Space"]
                if control.get_attribute("type") == "checkbox"
                else ["End", "Home", "ArrowDown", "End", "ArrowLeft"]
            ):
                control.press(key)
                pictures.add(shown(figure))
            assert len(pictures) > 1, control.evaluate("control => control.labels[0].textContent")


def test_a_slider_shows_pythons_own_number_and_pushes_its_partner(page, address):
    page.goto(f"{address}notebooks/02_sigmoid.html")
    neuron = page.locator(".cell", has_text="cl.explorers.sigmoid_neuron()")
    neuron.get_by_role("slider", name="weight w").press("End")
    neuron.get_by_role("slider", name="tangent at x").press("ArrowLeft")
    assert neuron.locator(".readout").all_text_contents() == ["5", "0", "0"]
    expect(neuron.locator(".reading")).to_have_text("slope 1.2500")  # w σ′(0) = 5/4

    page.goto(address)
    lam, mu = page.get_by_role("slider").all()
    lam.press("End")
    assert float(mu.get_attribute("aria-valuetext")) > float(lam.get_attribute("aria-valuetext")) > 3.5


def test_the_playground_plays_recorded_runs_and_says_so(page, address):
    page.goto(f"{address}notebooks/13_design_your_own.html")
    playground = page.locator(".recording", has_text="recorded runs")
    playground.get_by_role("button", name="Play").press("Enter")
    expect(playground.locator(".reading")).to_contain_text("epoch 150")
    expect(playground.get_by_role("button")).to_have_text("Play")
    box = page.locator(".recording", has_text="recorded examples")
    assert "mybinder.org" in box.get_by_role("link").get_attribute("href")


def test_search_finds_a_lesson(page, address):
    page.goto(address)
    page.get_by_placeholder("Search").fill("universal approximation")
    page.keyboard.press("Enter")
    page.locator("#search-results a", has_text="03 · ReLU").first.click()
    expect(page.locator("h1")).to_contain_text("ReLU")


def test_without_a_repository_no_address_is_invented(tmp_path):
    site = build("site", tmp_path / "site")
    targets = [target for file in site.glob("notebooks/*.html") for target in Links(file).targets]
    assert "03_relu.ipynb" in targets and not (site / "colab").exists()
    assert [target for target in targets if re.search("mybinder|colab.research|/colab/|OWNER", target)] == []


def open_deck(page, decks, path, query=""):
    """From the disk, as in a lecture hall with no network."""
    page.goto((decks / f"{path.stem}.html").as_uri() + query)
    page.wait_for_selector(".reveal.ready")
    page.evaluate(LOAD_EVERY_PICTURE)


@LESSONS
def test_a_deck_has_its_polls_and_notes_and_no_slide_overflows(page, decks, path):
    open_deck(page, decks, path)
    count = page.evaluate("Reveal.getTotalSlides()")
    assert 10 <= count <= 25
    assert page.locator(".poll").count() == path.read_text(encoding="utf-8").count(" · predict")
    assert page.locator(".katex-error").count() == 0 and page.evaluate(LEFTOVER_MATHEMATICS) == []
    for number in range(count):
        assert page.evaluate("Reveal.getIndices().h") == number
        answer = page.locator("section.present .answer")
        if answer.count():
            expect(answer).to_be_hidden()
            page.keyboard.press("ArrowRight")
            expect(answer).to_be_visible()
        assert page.locator("section.present .body > *").count(), number + 1
        assert page.evaluate(OVERFLOWING) == [], number + 1
        page.keyboard.press("ArrowRight")
    expect(page.locator("section.present .sheet h2")).to_have_text("What you learned")
    notes = " ".join(page.locator("aside.notes").all_text_contents())
    prose = (cell.source for cell in read(path).cells if cell.cell_type == "markdown")
    plain = [line for text in prose for line in text.splitlines() if re.fullmatch(r"[A-Z][\w ,.]+", line)]
    assert (
        plain and [line for line in plain if line not in notes + page.locator(".slides").text_content()] == []
    )


def test_a_slider_in_a_deck_moves_its_plot_and_gives_the_keys_back(page, decks):
    open_deck(page, decks, lesson_paths()[3])
    number = page.evaluate("Reveal.getSlides().findIndex(slide => slide.querySelector('[type=range]'))")
    page.evaluate("number => Reveal.slide(number)", number)
    figure = page.locator("section.present .recording")
    pictures = {shown(figure)}
    figure.get_by_role("slider").press("ArrowRight")
    pictures.add(shown(figure))
    figure.get_by_role("slider").click()
    pictures.add(shown(figure))
    assert len(pictures) == 3 and page.evaluate("Reveal.getIndices().h") == number
    page.keyboard.press("ArrowRight")
    assert page.evaluate("Reveal.getIndices().h") == number + 1


def test_the_speakers_window_has_the_notes_with_each_formula_once(page, decks):
    open_deck(page, decks, lesson_paths()[3], "#/2")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    notes = opened.value.locator(".speaker-controls-notes")
    expect(notes).to_contain_text("A ReLU unit is in one of two states", timeout=60_000)
    assert notes.locator("math").count() > 0 and notes.locator(".katex-html").count() == 0


def test_a_deck_prints_a_page_for_each_step(page, decks):
    open_deck(page, decks, lesson_paths()[3], "?print-pdf")
    page.wait_for_selector(".pdf-page")
    html = (decks / "03_relu.html").read_text(encoding="utf-8")
    pdf = page.pdf(prefer_css_page_size=True, print_background=True)
    assert len(re.findall(rb"/Type /Page\b", pdf)) == html.count("<section") + html.count("fragment answer")


@LESSONS
def test_every_figure_is_exported_as_svg(decks, path):
    files = list((decks / "figures" / path.stem).iterdir())
    assert len(files) == len(stored_pictures(path))
    assert all(ElementTree.parse(file).getroot().tag.endswith("svg") for file in files)
