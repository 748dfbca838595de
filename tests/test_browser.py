import re

import pytest

from course_lib.notebook_files import copy_lessons, lesson_paths, read

playwright = pytest.importorskip(
    "playwright.sync_api", reason="browser tests need Playwright: pip install -e '.[dev]'"
)
from benchmarks.lab import CHROMIUM, running_lab  # noqa: E402

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="browser tests need Chromium on the PATH")
expect = playwright.expect
expect.set_options(timeout=60_000)

RAW_MATHEMATICS = """() => [...document.querySelectorAll('.jp-RenderedMarkdown, .jp-RenderedLatex')].flatMap(node => {
    const copy = node.cloneNode(true);
    copy.querySelectorAll('mjx-container, code, pre').forEach(part => part.remove());
    return copy.textContent.match(/.{0,20}[$\\\\].{0,20}/g) || [];
})"""


@pytest.fixture(scope="module")
def lab():
    with running_lab() as running:
        copy_lessons(running.folder)
        yield running


@pytest.mark.parametrize("path", lesson_paths(), ids=lambda path: path.stem)
def test_a_lesson_in_jupyterlab(lab, path):
    cells = [cell for cell in read(path).cells if cell.cell_type == "code"]
    stored = [
        output.data for cell in cells for output in cell.outputs if "image/png" in output.get("data", {})
    ]
    page = lab.page
    lab.open(path.name)
    expect(page.locator(".jp-RenderedImage img")).to_have_count(len(stored))
    page.wait_for_function(
        "() => [...document.querySelectorAll('.jp-RenderedImage img')].every(img => img.naturalWidth)"
    )

    lab.run_all()
    expect(page.locator(".jp-CodeCell .jp-InputPrompt").last).to_have_text(f"[{len(cells)}]:")
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").all_inner_texts() == []
    page.wait_for_function(f"() => ({RAW_MATHEMATICS})().length === 0")
    assert page.locator("mjx-merror").count() == 0 and page.locator("mjx-container").count() > 0

    plots = page.locator(".course-live")
    expect(plots).to_have_count(sum(data["text/plain"].startswith("<Live") for data in stored))
    assert plots.count() > 0
    for plot in plots.all():
        before = plot.locator("img").screenshot()
        lab.move(plot)
        assert plot.locator("img").screenshot() != before
        expect(plot.get_by_text("out of date")).to_have_count(0)


def test_the_playground_plays_pauses_and_stops_when_run_again(lab):
    cells = [
        "import course_lib as cl\nseen = []",
        "seen.append(cl.Playground())\nseen[-1]",
        "print(seen[0].playing, seen[0].trainer.history.epochs)",
    ]
    lab.open(lab.write("playground.ipynb", cells))
    lab.run_all()

    def state():
        lab.run_cell(2)
        expect(lab.output(2)).to_contain_text(re.compile(r"\w+ \d+"))  # text is painted after the run ends
        playing, epochs = lab.output(2).inner_text().split()
        return playing == "True", int(epochs)

    def press(name):
        picture = lab.output(1).locator("img")
        before = picture.get_attribute("src")
        lab.output(1).get_by_role("button", name=name).click()
        if name == "Play":
            expect(picture).not_to_have_attribute("src", before)
        lab.page.wait_for_timeout(700)

    press("Play")
    playing, epochs = state()  # the kernel answers while the playground runs
    assert playing and epochs > 0
    press("Pause")
    paused = state()
    lab.page.wait_for_timeout(300)
    assert state() == paused and not paused[0]
    press("Code")
    expect(lab.output(1)).to_contain_text(f"epochs={paused[1]}")
    press("Play")
    lab.run_cell(1)
    assert not state()[0]


def test_typing_in_the_formula_box(lab):
    lab.open(lab.write("box.ipynb", ["import course_lib as cl\ncl.FormulaBox('x')"]))
    lab.run_all()
    box = lab.output(0)
    first = box.locator("img").get_attribute("src")
    box.get_by_role("textbox").fill("x + a sin(x)")
    expect(box.locator("img")).not_to_have_attribute("src", first)
    box.locator("img").evaluate("img => img.decode()")
    expect(box.locator(".noUi-handle")).to_have_count(1)
    lab.move(box)
    good = box.locator("img").get_attribute("src")
    box.get_by_role("textbox").fill("x + a sin(")
    expect(box).to_contain_text("bracket is not closed")
    assert box.locator("img").get_attribute("src") == good
