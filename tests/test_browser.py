import re
import shutil

import nbformat
import pytest

from course_lib.notebook_files import lesson_paths, read

playwright = pytest.importorskip(
    "playwright.sync_api", reason="browser tests need Playwright: pip install -e '.[dev]'"
)
from benchmarks.lab import CHROMIUM, running_lab, running_server  # noqa: E402

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(CHROMIUM is None, reason="browser tests need Chromium on the PATH"),
]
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
        for path in lesson_paths():
            shutil.copy(path, running.folder)
        yield running


@pytest.mark.runs_lesson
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
        expect(plot.get_by_role("img")).to_have_accessible_name(re.compile(r"\S"))
        for control in plot.locator("select:visible, input:visible, button:visible").all():
            expect(control).to_have_accessible_name(re.compile(r"\S"))
        before = plot.locator("img").screenshot()
        is_playground = plot.get_by_role("button", name="Play").count()
        if plot.locator(".noUi-handle").count():
            lab.move(plot, slider=1 if is_playground else 0)  # its first slider, the rate, changes no curve
        else:
            source = plot.locator("img").get_attribute("src")
            plot.locator("select").first.select_option(index=1)
            expect(plot.locator("img")).not_to_have_attribute("src", source)
            plot.locator("img").evaluate("img => img.decode()")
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


def test_the_playground_works_by_keyboard_and_its_picture_says_what_it_shows(lab):
    lab.open(lab.write("keys.ipynb", ["import course_lib as cl\ncl.Playground()"]))
    lab.run_all()
    playground, keyboard = lab.output(0), lab.page.keyboard
    picture = playground.locator(".course-live").get_by_role("img")
    expect(picture).to_have_accessible_name(re.compile("2-6-6-2 network"))
    playground.get_by_role("button", name="Code").focus()
    keyboard.press("Tab")
    keyboard.press("ArrowRight")
    expect(picture).to_have_accessible_name(re.compile("2-7-6-2 network"))
    playground.get_by_role("button", name="Step").press("Enter")
    expect(playground).to_contain_text("epoch 1")
    menu = playground.get_by_role("combobox", name="layer 1 activation")
    menu.press("End")
    playground.get_by_role("textbox", name="g(x) =").fill("x + (")
    keyboard.press("Enter")
    expect(playground.get_by_role("alert")).to_contain_text("Stopped.")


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


def test_stop_stops_this_cell_and_those_queued(lab):
    cells = [
        "import course_lib as cl\ntables = []",
        "for _ in range(2):\n    tables.append(cl.compare([cl.relu], cl.load_data('digits'), 0.1, seeds=5000))",
        "tables.append('the next cell ran')",
        "print(tables, 0 < cl.finished_runs().seed.nunique() < 5000)",
    ]
    lab.open(lab.write("stop.ipynb", cells))
    lab.page.evaluate(
        "() => { jupyterapp.commands.execute('notebook:run-all-cells') }"
    )  # without waiting for it
    expect(lab.output(1)).to_contain_text(re.compile(r"[1-9]\d*/5000"))
    lab.command("notebook:interrupt-kernel")
    expect(lab.output(1)).to_contain_text("cl.finished_runs() has their rows")
    expect(lab.output(1)).not_to_contain_text(re.compile(r"\d/5000"))
    lab.run_cell(3)
    expect(lab.output(3)).to_contain_text("[] True")


def test_a_slider_from_another_cell_works_after_the_plots_cell_runs_again(lab):
    cells = [
        "import course_lib as cl\nslider = cl.slider('k', 1, 0, 5)",
        "cl.Live(lambda k: cl.plot([0, 1], {'line': [0, k]}), k=slider)",
    ]
    lab.open(lab.write("borrowed.ipynb", cells))
    lab.run_all()
    lab.run_cell(1)
    lab.output(1).locator("img").evaluate("img => img.decode()")
    before = lab.output(1).locator("img").get_attribute("src")
    lab.move(lab.output(1))
    assert lab.output(1).locator("img").get_attribute("src") != before


def test_pictures_stay_readable_in_a_narrow_window(lab):
    lab.open(
        lab.write("narrow.ipynb", ["import course_lib as cl\ncl.Playground()", "cl.plot_activations(cl.psi)"])
    )
    lab.run_all()
    lab.page.set_viewport_size({"width": 768, "height": 800})
    try:
        expect(lab.page.locator("#filebrowser")).to_be_visible()
        expect(lab.output(0)).to_contain_text("epoch 0")
        for index in (0, 1):
            picture = lab.output(index).locator("img")
            picture.evaluate("img => img.decode()")
            scale = picture.evaluate("img => img.clientWidth / (img.naturalWidth / 2)")
            assert 12 * scale >= 10  # the smallest text is 9 points, or 12 pixels
            assert lab.output(index).bounding_box()["width"] < 550
    finally:
        lab.page.set_viewport_size({"width": 1280, "height": 800})


def test_a_saved_lesson_reopens_with_its_pictures_after_a_restart(lab, tmp_path):
    lesson = lesson_paths()[0]
    notebook = read(lesson)
    answer = next(cell for cell in notebook.cells if "answer = ..." in cell.source)
    answer.source = answer.source.replace("...", '"(1 - 2x) e^(-2x)"')
    notebook.cells.append(
        nbformat.v4.new_code_cell("import time\nfor _ in cl.progress(range(9)): time.sleep(0.2)")
    )
    nbformat.write(notebook, tmp_path / lesson.name)
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    live = [index for index, source in enumerate(code) if re.search("explorers|Playground", source)]
    assert len(live) > 1

    with running_server(lab.page, tmp_path) as first:
        first.open(lesson.name)
        first.run_all()
        expect(lab.page.locator(".course-live img")).to_have_count(len(live))
        first.command("docmanager:save")
    assert "Correct" in (tmp_path / lesson.name).read_text(encoding="utf-8")

    with running_server(lab.page, tmp_path) as second:
        second.open(lesson.name)
        for index in live:
            picture = second.output(index).locator(".jp-RenderedImage img")
            expect(picture).to_be_visible()
            assert picture.evaluate("img => img.decode().then(() => img.naturalWidth)") > 0
        expect(lab.page.locator(".jp-OutputArea").get_by_text("Correct")).to_be_visible()
        expect(lab.page.locator(".jp-OutputArea").get_by_text(re.compile("widget|/9"))).to_have_count(0)
        second.run_all()  # as the lesson says
        second.output(live[0]).locator(".course-live img").evaluate("img => img.decode()")
        second.move(second.output(live[0]))
