"""The mechanism behind the website's and the slides' live plots. test_website.py tries it in a browser."""

import atexit
import math
import random

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

import course_lib as cl
from course_lib.notebook_files import lesson_paths, read
from course_lib.views.controls import log_slider, switch
from teaching.recording import lessons, stand_ins
from teaching.recording.grid import MOST_PICTURES, MOST_STOPS, grid
from teaching.recording.recorder import Recorder


def test_a_lone_slider_keeps_every_step():
    stops = grid({"a": cl.slider("a", 0.5, -1, 1, 0.25)}, {})["a"]
    assert stops.values == [-1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1]
    assert stops.labels[:3] == ["−1", "−0.75", "−0.5"]


def test_a_logarithmic_slider_has_its_powers_of_ten():
    labels = grid({"rate": log_slider("rate", 0.03, -3, 3)}, {})["rate"].labels
    assert {"0.001", "0.01", "0.03", "0.1", "1", "10", "100", "1,000"} <= set(labels)


@pytest.mark.parametrize("seed", range(12))
def test_a_grid_is_small_and_holds_the_start_the_ends_and_the_wanted_stops(seed):
    draw = random.Random(seed)
    sliders = {}
    for name in "abc"[: draw.randint(1, 3)]:
        step = draw.choice([1, 0.01, 0.05, 0.25])
        low, start, high = (step * count for count in sorted(draw.sample(range(-300, 300), 3)))
        sliders[name] = cl.slider(name, start, low, high, step)
    wanted = round(sliders["a"].max - sliders["a"].step, 2)
    stops = grid(sliders | {"on": switch("on"), "menu": cl.choice("menu", "xy")}, {"a": [wanted]})
    assert math.prod(len(each.values) for each in stops.values()) <= MOST_PICTURES
    assert wanted in stops["a"].values and stops["menu"].values == ["x", "y"]
    for name, slider in sliders.items():
        values, labels = stops[name].values, stops[name].labels
        assert slider.value in values and values == sorted(values) and len(values) <= MOST_STOPS
        assert (values[0], values[-1]) == pytest.approx((slider.min, slider.max))
        assert [float(label.replace("−", "-")) for label in labels] == pytest.approx(values)


@pytest.mark.parametrize("wanted, cause", [({"b": [0]}, "its controls are"), ({"a": [9]}, "does not reach")])
def test_stops_that_no_longer_fit_their_plot_are_refused(wanted, cause):
    with pytest.raises(ValueError, match=cause):
        grid({"a": cl.slider("a", 0, 0, 1)}, wanted)


def test_each_frame_shows_the_scene_at_its_setting(tmp_path):
    def scene(red, blue):
        def swatch(colour):
            pixels = np.full((1, 1, 4), [*colour, 255], np.uint8)
            return cl.Chart(xlim=(0, 1), ylim=(0, 1)).image(pixels, (0, 1, 0, 1))

        return swatch([red, 90, 10]) | swatch([10, 90, blue])

    live = cl.Live(scene, red=cl.slider("red", 100, 0, 200, 100), blue=cl.choice("blue", [60, 220], 220))
    recording = Recorder(tmp_path).record(live)
    assert (
        len(recording["frames"]) == 6 and len(recording["panels"]) == 5
    )  # a panel that recurs is drawn once
    assert recording["frames"][recording["start"]]["at"] == [1, 1]
    for frame in recording["frames"]:
        red, blue = (int(control["labels"][at]) for control, at in zip(recording["controls"], frame["at"]))
        images = [Image.open(tmp_path / recording["panels"][place]["file"]) for place in frame["panels"]]
        middles = [image.convert("RGB").getpixel((image.width // 2, image.height // 3)) for image in images]
        assert np.array(middles) == pytest.approx(np.array([[red, 90, 10], [10, 90, blue]]), abs=12)
    assert live.values == {"red": 100, "blue": 220}


@pytest.mark.slow
def test_linked_sliders_are_recorded_only_where_they_can_stand(tmp_path):
    recorder = Recorder(tmp_path)
    recorder.settings = {"pictures": 30}
    recording = recorder.record(cl.explorers.first_look())
    lams, mus = ([float(label) for label in control["labels"]] for control in recording["controls"])
    recorded = {(lams[frame["at"][0]], mus[frame["at"][1]]) for frame in recording["frames"]}
    assert recorded == {(lam, mu) for lam in lams for mu in mus if mu > lam}
    assert {lam for lam, _ in recorded} == set(lams) and {mu for _, mu in recorded} == set(mus)


@pytest.mark.slow
def test_a_recorded_run_is_the_playgrounds_own():
    playground = cl.Playground("circles", epochs=30)
    runs = stand_ins.recorded_runs(playground)
    assert runs.values == {"data": "circles", "run": "psi", "epoch": 30}
    assert runs.canvas.png(compact=True) == playground.canvas.png(compact=True)


@pytest.fixture
def lesson(tmp_path, monkeypatch):
    monkeypatch.setattr(lessons, "CACHE", tmp_path / "cache")
    return tmp_path / "20_mine.ipynb"


@pytest.mark.slow
def test_a_lesson_runs_again_only_when_its_code_changes(lesson):
    def printed(prose, code):
        nbformat.write(new_notebook(cells=[new_markdown_cell(prose), new_code_cell(code)]), lesson)
        recorded = lessons.record(lesson)
        assert recorded.title == prose[2:]
        return recorded.notebook.cells[1].outputs[0].text

    code = "import uuid\nprint(uuid.uuid4())"
    assert printed("# One", code) == printed("# Two", code) != printed("# Two", code + "\n")


@pytest.mark.slow
def test_a_kernel_that_dies_as_it_starts_is_replaced(lesson, false_start, monkeypatch):
    left_for_the_exit = set()
    monkeypatch.setattr(atexit, "register", left_for_the_exit.add)
    monkeypatch.setattr(atexit, "unregister", left_for_the_exit.discard)
    nbformat.write(new_notebook(cells=[new_code_cell("print(6 * 7)")]), lesson)
    assert lessons.record(lesson).notebook.cells[0].outputs[0].text == "42\n" and len(false_start) == 2
    assert [call for call in left_for_the_exit if "NotebookClient" in repr(call)] == []  # it would raise


@pytest.mark.slow
def test_a_lesson_that_fails_keeps_its_stored_pictures_and_gives_the_cause(lesson):
    notebook = read(lesson_paths()[3])
    stored = sum(
        "image/png" in output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    )
    notebook.cells[1].source = "raise ConnectionError('no model')"
    nbformat.write(notebook, lesson)
    recorded = lessons.record(lesson)
    recordings = [each for cell in recorded.notebook.cells for each in lessons.recordings_in(cell)]
    assert recorded.failure == "ConnectionError: no model" and len(recordings) == stored > 0
    assert all((recorded.pictures / each["panels"][0]["file"]).exists() for each in recordings)


@pytest.mark.parametrize("path", lesson_paths(), ids=lambda path: path.stem)
def test_each_figure_and_each_slide_has_a_headline(path):
    for cell in read(path).cells:
        has_a_picture = any("image/png" in output.get("data", {}) for output in cell.get("outputs", []))
        if has_a_picture or "slide" in cell.metadata.get("tags", []):
            assert 15 < len(cell.metadata.get("headline", "")) <= 90, cell.source
