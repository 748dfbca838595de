import asyncio
import gc
import io
import weakref
from dataclasses import replace
from itertools import product
from unittest.mock import Mock

import ipywidgets as widgets
import matplotlib
import numpy as np
import pytest
from ipywidgets.widgets.widget import _instances
from matplotlib.figure import Figure
from PIL import Image

import course_lib as cl
from course_lib.views import png
from course_lib.views.canvas import Canvas
from course_saving import WIDGET_VIEW

pytestmark = pytest.mark.filterwarnings("error")


def learning_curves():
    sweep = cl.compare(
        [cl.relu, cl.psi], cl.load_data("digits"), [0.1, 0.3, 1e6], 2, hidden=[8], epochs=3, progress=False
    )
    return cl.explorers.learning_curves({"digits": sweep})


LIVE_PLOTS = {name: getattr(cl.explorers, name) for name in cl.explorers.__all__} | {
    "learning_curves": learning_curves,
    "inside": lambda: cl.explorers.inside(
        {g.name: cl.MLP([2, 4, 4, 2], g) for g in (cl.relu, cl.tanh)}, cl.load_data("moons"), 3
    ),
    "explore psi": lambda: cl.explore(cl.psi),
    "explore rescaled": lambda: cl.explore(cl.psi(9, 40).rescaled()),
    "explore phi": lambda: cl.explore(cl.phi),
    "explore elu": lambda: cl.explore(cl.elu),
    "explore typed": lambda: cl.explore(cl.Activation("x + a sin(b x)", a=1, b=2)),
    "playground": cl.Playground,
}


def ends(control):
    if hasattr(control, "options"):
        return [option[1] if isinstance(option, tuple) else option for option in control.options]
    if isinstance(control, widgets.FloatLogSlider):
        return [10**control.min, 10**control.max]
    if isinstance(control, widgets.Text):
        return ["tanh(x)", "|x|"]
    return [False, True] if isinstance(control, widgets.Checkbox) else [control.min, control.max]


def on_show(widget):
    if widget.layout.display != "none":
        yield widget
        for child in getattr(widget, "children", ()):
            yield from on_show(child)


def pixels(live):
    return np.asarray(live.canvas.agg.buffer_rgba()).copy()


@pytest.mark.slow
@pytest.mark.parametrize("name", LIVE_PLOTS)
def test_every_control_works_at_both_ends(name):
    live = LIVE_PLOTS[name]()
    start = {key: control.value for key, control in live.controls.items()}
    for key, control in live.controls.items():
        pictures = set()
        for value in ends(control):
            control.value = value
            assert live.error is None, (key, value, live.error)
            pictures.add((bytes(live.image.value), live.caption.value))
        assert len(pictures) > 1 or control not in on_show(live.widget), key
        for other, value in start.items():
            live.controls[other].value = value
    for end in (0, -1):  # and all at once
        for control in live.controls.values():
            control.value = ends(control)[end]
            assert live.error is None
    live.close()


@pytest.mark.parametrize("name", ["psi_family", "spiking", "learning_curves"])
def test_a_quick_redraw_equals_a_fresh_drawing(name):
    live = LIVE_PLOTS[name]()
    control = next(iter(live.controls.values()))
    control.value = ends(control)[0]
    fresh = Canvas()
    fresh.draw(replace(live.picture, note=""))
    np.testing.assert_array_equal(pixels(live), fresh.agg.buffer_rgba())
    assert bytes(live.image.value) == fresh.png()
    sent = np.asarray(Image.open(io.BytesIO(live.image.value)).convert("RGBA"), dtype=int)
    error = np.abs(sent - pixels(live)).max(axis=2)
    assert error.mean() < 1.5 and np.quantile(error, 0.999) < 40


def test_a_learners_own_colour_arrives_as_chosen():
    live = cl.Live(lambda: cl.plot([0], {}).line([0, 1], [0, 1], color="#a0522d", lw=9))
    sent = np.asarray(Image.open(io.BytesIO(live.image.value)).convert("RGB"), dtype=int)
    assert (np.abs(sent - (0xA0, 0x52, 0x2D)).max(axis=2) < 4).sum() > 1000


def test_an_image_in_any_colours_arrives_as_drawn():
    colours = matplotlib.colormaps["viridis"](np.linspace(0, 1, 900).reshape(30, 30), bytes=True)
    live = cl.Live(lambda: cl.Chart(xlim=(0, 1), ylim=(0, 1)).image(colours, (0, 1, 0, 1)))
    np.testing.assert_array_equal(Image.open(io.BytesIO(live.image.value)).convert("RGBA"), pixels(live))


def test_the_palette_has_room_for_more_colours(monkeypatch):
    monkeypatch.setattr(png, "CURVE_COLOURS", [*png.CURVE_COLOURS, "#123456", "#654321"])
    palette = png._palette().tolist()
    assert len(palette) <= 256 and [0x12, 0x34, 0x56] in palette


def test_a_slider_outlives_the_plots_that_borrow_it():
    slider, drawn = cl.slider("k", 1, 0, 5), []

    def scene(k):
        drawn.append(k)
        return cl.plot([0, 1], {"line": [0, k]})

    cl.Live(scene, k=slider).close()  # as when its cell runs again
    cl.Live(scene, k=slider)
    slider.value = 2
    assert drawn == [1, 1, 2] and slider.comm is not None


def out_of_view(chart, marks):
    (left, right), (low, high) = sorted(chart.frame.xlim), sorted(chart.frame.ylim)
    points = [point for mark in marks for point in zip(*mark.data)]
    return [(x, y) for x, y in points if x < left or x > right or y < low or y > high]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["dip", "descent_from", "sigmoid_neuron", "spiking", "phi_limits"])
def test_a_marked_point_stays_in_view_wherever_the_sliders_are(name):
    live, rng = LIVE_PLOTS[name](), np.random.default_rng(0)
    corners = list(product(*map(ends, live.controls.values())))
    inside = rng.uniform(corners[0], corners[-1], (12, len(live.controls)))
    for setting in [*corners, *inside]:
        for control, value in zip(live.controls.values(), setting):
            control.value = value
        for chart in live.picture.charts:
            assert not out_of_view(chart, [mark for mark in chart.marks if mark.look["ls"] == ""]), setting


@pytest.mark.parametrize("limits", [(0, 1), (1, 0), (2, 2)])
def test_limits_widen_whichever_way_they_run(limits):
    first, last = cl.Chart(ylim=limits).keep_in_view(ys=[-3, 0.5, 9]).frame.ylim
    assert min(first, last) <= -3 and max(first, last) >= 9 and (first > last) == (limits[0] > limits[1])


def test_lambda_can_pass_mu_and_the_slope_stays_in_view():
    live = cl.explorers.first_look()
    live.controls["mu"].value = 20
    for lam in (6, 21):
        live.controls["lam"].value = lam
        slopes = live.picture.charts[1]
        assert live.values["lam"] == lam < live.values["mu"] and not out_of_view(slopes, slopes.marks)


def test_learning_curves_stay_in_view_at_a_poor_rate():
    sweep = cl.compare(
        [cl.relu], cl.load_data("digits"), [1e-4, 0.3], 2, hidden=[8], epochs=4, progress=False
    )
    live = cl.explorers.learning_curves({"digits": sweep})
    live.controls["rate"].value = 1e-4
    (chart,) = live.picture.charts
    assert chart.frame.ylim[0] < chart.marks[0].data[1][-1] < 0.3


def test_a_slow_neuron_has_its_rate_beside_its_one_spike():
    live = cl.explorers.spiking()
    live.controls["drive"].value, live.controls["refractory"].value = 1.01, 20
    assert f"{1000 / (20 + 20 * np.log(101)):.1f} Hz" == live.picture.note == "8.9 Hz"


@pytest.mark.parametrize("name", ["sparsity", "training_size"])
def test_a_half_trained_picture_says_so(name):
    live = LIVE_PLOTS[name]()
    *early, last = live.scene(**live.values | ({"ratio": 3} if name == "sparsity" else {}))
    assert early and all("still training" in picture.note for picture in early) and "still" not in last.note


def test_mu_always_exceeds_lambda():
    live, rng = cl.explore(cl.psi), np.random.default_rng(0)
    for _ in range(40):
        control = live.controls[rng.choice(["lam", "mu"])]
        control.value = wanted = rng.uniform(control.min, 6)
        assert live.values["mu"] > live.values["lam"] and control.value == wanted and live.error is None


def test_a_failure_shows_in_the_widget_as_text():
    def scene(n):
        if n == 3:
            raise ValueError("<img src=x>")
        return cl.plot([0, 1], {"line": [0, n]})

    live = cl.Live(scene, n=cl.slider("n", 1, 0, 5, 1))
    good = live.image.value
    live.controls["n"].value = 3
    assert (
        "ValueError" in live.message.value and "<img" not in live.message.value and live.image.value == good
    )
    assert 'role="alert"' in live.message.value
    live.controls["n"].value = 4
    assert live.message.value == "" and live.image.value != good


def test_the_bundle_holds_a_widget_a_sharp_picture_and_stable_text():
    live = cl.explorers.first_look()
    data, metadata = live._repr_mimebundle_()
    assert {"application/vnd.jupyter.widget-view+json", "image/png"} <= set(data) and "0x" not in data[
        "text/plain"
    ]
    assert Image.open(io.BytesIO(live.image.value)).width >= 2 * metadata["image/png"]["width"] - 1
    assert "tanh, ReLU, ψ" in metadata["image/png"]["alt"]


def test_the_widget_view_is_the_one_that_ipywidgets_would_send():
    live = cl.explorers.first_look()
    assert live._repr_mimebundle_()[0][WIDGET_VIEW] == live.widget._repr_mimebundle_()[WIDGET_VIEW]


@pytest.mark.parametrize(
    "naming", [lambda name: {"cellId": name}, lambda name: {"colab": {"cell_id": name}}], ids=["lab", "colab"]
)
def test_a_plot_closes_when_its_cell_is_edited_but_not_when_a_twin_runs(naming, monkeypatch):
    shell = Mock()
    monkeypatch.setattr("course_lib.views.live.get_ipython", lambda: shell)

    def start(cell, code):
        shell.get_parent.return_value = {"metadata": naming(cell), "content": {"code": code}}

    start("first", "plot()")
    live = cl.explorers.first_look()
    _, before_each_cell = shell.events.register.call_args.args
    start("twin", "plot()")
    before_each_cell()
    assert "closed" not in live._repr_mimebundle_()[0]["text/plain"]
    start("first", "plot(2)")
    before_each_cell()
    assert "closed" in live._repr_mimebundle_()["text/plain"]


@pytest.mark.parametrize("make", [cl.explorers.psi_family, cl.FormulaBox, cl.Playground])
def test_closing_frees_everything(make):
    before = len(_instances)
    live = make()
    figure = weakref.ref(live.canvas.figure)
    live.close()
    gc.collect()
    assert figure() is None and len(_instances) == before
    assert "closed" in live._repr_mimebundle_()["text/plain"]


def test_the_formula_box_keeps_the_last_good_picture():
    box = cl.FormulaBox()
    box.sliders["beta"].value = 2
    good = box.image.value
    for text in ("x * sigm", "x * sigmoid(", "<b>x</b>", "$\\"):
        box.text.value = text
        assert box.error and "<b>" not in box.message.value and box.image.value == good
    box.text.value = "x * sigmoid(beta x) +"
    assert "unfinished" in box.message.value
    box.text.value = "x"
    box.text.value = "x sigmoid(beta x)"
    assert box.activation.parameters == {"beta": 2} and box.image.value == good and not box.message.value
    box.text.value = "(1-e^(-λx))/(1+e^(-μx))"
    assert list(box.sliders) == ["lam", "mu"] and box.activation(-1) == pytest.approx(cl.psi(1, 2)(-1))
    for slider in box.sliders.values():
        for slider.value in ends(slider):  # noqa: B020
            assert box.error is None


def test_the_formula_box_says_in_text_what_it_read():
    box = cl.FormulaBox("ae^x - βx if x < 1 else 1")
    assert "read as (a*exp(x) - beta*x if x &lt; 1 else 1)" in box.caption.value
    assert "parameters: a, β" in box.caption.value
    box.text.value = "x mod 2"
    assert "Unknown word" in box.message.value and list(box.sliders) == ["a", "beta"]


def test_typed_parameters_get_sliders_everywhere():
    assert list(cl.explore("x * sigmoid(beta x)").controls) == ["beta"]
    playground = cl.Playground()
    playground.controls["kind0"].value, playground.controls["formula0"].value = "typed", "x * sigmoid(beta x)"
    slider = playground.layers[0].formula.sliders["beta"]
    slider.value = 2.5
    assert slider in on_show(playground.widget) and playground.trainer.net.activations[0].parameters == {
        "beta": 2.5
    }
    assert "cl.Activation('x * sigmoid(beta x)', beta=2.5)" in playground.code()


def test_a_slider_can_cure_a_refused_formula():
    box = cl.FormulaBox()
    box.text.value = "x/(a - 2 + |x|)"
    assert "every real x" in box.message.value
    box.sliders["a"].value = 3
    assert box.error is None and box.activation(1) == 0.5


def test_the_playground_plays_pauses_and_prints_its_own_run():
    async def use(playground):
        playground.buttons["Play"].click()
        while playground.trainer.history.epochs < 5:
            await asyncio.sleep(0.001)
        playground.buttons["Pause"].click()
        paused_at = playground.trainer.history.epochs
        await asyncio.sleep(0.05)
        assert playground.trainer.history.epochs == paused_at and not playground.playing
        playground.buttons["Step"].click()
        assert playground.trainer.history.epochs == paused_at + 1

    playground = cl.Playground("circles")
    playground.controls["kind1"].value, playground.controls["seed"].value = "typed", 4
    asyncio.run(asyncio.wait_for(use(playground), 60))
    playground.buttons["Code"].click()
    names = {}
    exec(playground.code(), names)
    assert names["history"] == playground.trainer.history and "cl.train" in playground.listing.value
    playground.buttons["Reset"].click()
    assert playground.trainer.history.epochs == 0


def test_the_playground_can_open_trained():
    playground = cl.Playground("circles", epochs=7)
    assert "epoch 7 " in playground.caption.value
    playground.buttons["Step"].click()
    names = {}
    exec(playground.code(), names)
    assert names["history"] == playground.trainer.history and names["history"].epochs == 8
    playground.buttons["Reset"].click()
    assert playground.image.value == cl.Playground("circles").image.value
    assert "epochs=0," in playground.code()
    for epochs in (-1, 2.5, "7", 5001):
        with pytest.raises(ValueError, match="epochs"):
            cl.Playground(epochs=epochs)


def drawn_edges(sheet):
    """Their ends, widths and colours."""
    return next(mark.data for mark in sheet.marks if mark.kind == "edges")


def test_the_playground_draws_each_weight_and_unit_in_its_place():
    playground = cl.Playground()
    playground.controls["units1"].value = 3
    net = playground.trainer.net
    net.weights[0][:, 0] = [0, 4]  # the first unit sees only the second input
    playground.show(playground._picture())
    sheet = playground.picture.charts[0]
    ends, widths, colours = drawn_edges(sheet)
    weights = np.concatenate([matrix.ravel() for matrix in net.weights])
    assert len(ends) == 2 * 6 + 6 * 3 + 3 * 2
    np.testing.assert_array_equal(np.sign(colours[:, 0] - colours[:, 2]), np.sign(weights))  # orange or blue
    assert (np.diff(widths[np.argsort(np.abs(weights))]) >= 0).all()
    assert ends[6, 0, 1] < ends[0, 0, 1] and ends[6, 1, 1] == ends[:6, 1, 1].max()

    _, *columns = (mark.data[0] for mark in sheet.marks if mark.kind == "image")
    assert [len(column) / len(columns[0]) * 2 for column in columns] == net.sizes
    first_tile = columns[1][2:20, 1:-1]
    assert (first_tile == first_tile[:, :1]).all()
    assert first_tile[0, 0].tolist() == [230, 159, 0, 255] != first_tile[-1, 0].tolist()


def test_the_playground_reports_trouble_and_marks_dead_units():
    playground = cl.Playground()
    playground.controls["kind0"].value = "relu"
    playground.trainer.net.biases[0][2] = -99
    playground.buttons["Step"].click()
    sheet = playground.picture.charts[0]
    third_unit = drawn_edges(sheet)[0][2, 1]  # where the edge from the first input ends
    crosses = np.column_stack(
        next(mark.data for mark in sheet.marks if mark.look.get("label") == "dead unit")
    )
    assert np.isclose(crosses, third_unit + [0.15, 0]).all(axis=1).any()
    playground.controls["formula0"].value, playground.controls["kind0"].value = "x^3", "typed"
    playground.controls["kind1"].value, playground.controls["rate"].value = "identity", 10
    playground.buttons["Play"].click()
    assert "diverged" in playground.message.value and not playground.playing
    playground.controls["formula0"].value = "x +"
    playground.buttons["Play"].click()
    playground.buttons["Pause"].click()
    assert "unfinished" in playground.message.value


def plane_data(kind):
    points = np.random.default_rng(0).normal(size=(200, 2)) * [1, 50]
    targets = {
        "two classes": np.where(points[:, 0] > 0, "east", "west"),
        "three classes": np.digitize(points[:, 0], [-0.5, 0.5]),
        "regression": np.sin(points[:, 0]),
    }
    return cl.Dataset.from_arrays(points, targets[kind])


@pytest.mark.parametrize("kind", ["two classes", "three classes", "regression"])
def test_the_playground_carries_on_at_a_new_rate_and_its_listing_follows(kind):
    data = plane_data(kind)
    playground = cl.Playground(data)
    playground.buttons["Code"].click()
    for rate, steps in ((0.1, 3), (0.5, 0), (0.01, 2)):
        playground.controls["rate"].value = rate
        for _ in range(steps):
            playground.buttons["Step"].click()
    assert playground.error is None and "epoch 5" in playground.caption.value
    assert "epochs=3, learning_rate=0.1," in playground.listing.value
    assert "epochs=2, learning_rate=0.01," in playground.listing.value
    names = {"data": data}
    exec(playground.code(), names)
    np.testing.assert_array_equal(names["net"].weights[0], playground.trainer.net.weights[0])
    background, *marks = playground.picture.charts[0].marks
    extent = background.look["extent"]
    points = [mark for mark in marks if mark.look.get("label") not in (None, "", "dead unit")]
    assert sum(len(mark.data[0]) for mark in points) == len(data.train.y)
    assert not out_of_view(cl.Chart(xlim=extent[:2], ylim=extent[2:]), points)


def test_the_playground_keeps_a_tiny_loss_in_view_and_refuses_other_shapes():
    playground = cl.Playground("circles")
    playground.buttons["Step"].click()
    playground.trainer.history.train_loss[-1] = 1e-6
    playground.buttons["Step"].click()
    assert playground.picture.charts[1].frame.ylim[0] < 1e-6
    with pytest.raises(ValueError, match="two inputs, not 64"):
        cl.Playground(cl.load_data("digits"))


def test_a_new_move_abandons_the_old_simulation():
    async def drag(live):
        for size in (5000, 4000, 100):
            live.controls["size"].value = size
        while live.playing:
            await asyncio.sleep(0.001)

    dragged, direct = cl.explorers.training_size(), cl.explorers.training_size()
    asyncio.run(asyncio.wait_for(drag(dragged), 60))
    direct.controls["size"].value = 100
    assert dragged.image.value == direct.image.value


@pytest.mark.parametrize(
    "act",
    [
        *cl.catalogue().values(),
        "sign(x)",
        "exp(x^2)",
        "x sin(x)",
        "$|x|$",
        "exp(exp(x))",
        "gelu(exp((x-1)^50))",
    ],
    ids=str,
)
def test_every_activation_gets_a_report_card(act, capsys):
    card = cl.ReportCard(act)
    card._ipython_display_()
    assert {"Limits", "Range", "Kinks", "Monotonicity", "Largest slope", "Gain", "Sparsity"} <= set(
        card.entries
    )
    assert "Figure" in capsys.readouterr().out and "nan" not in repr(card)


def test_the_report_card_says_what_is_numerical_and_escapes_names():
    card = cl.ReportCard(cl.psi(2, 3.5).named("<script>|$"))
    assert (
        card.entries["Limits"].exact
        and not card.entries["Range"].exact
        and card.entries["Gain"].finding == "2.008"
    )
    assert "<script>" not in card._repr_markdown_() and "−0.5373" in card.entries["Monotonicity"].finding
    steep = cl.ReportCard("sign(x) sqrt(|x|)").entries
    assert "unbounded" in steep["Kinks"].meaning and "left and the right" in steep["Limits"].meaning
    assert "unstable" in cl.ReportCard(cl.silu).entries["Depth"].meaning
    assert "unstable" not in cl.ReportCard(cl.relu).entries["Depth"].meaning


@pytest.mark.parametrize(
    "make", [lambda: cl.plot([0, 1], {"$a": [0, 1]}), cl.explorers.first_look], ids=["still", "live"]
)
def test_a_picture_gives_its_figure_and_saves_itself(make, tmp_path):
    shown = make()
    figure = shown.figure()
    assert isinstance(figure, Figure) and figure.axes[0].lines and figure._repr_png_().startswith(b"\x89PNG")
    assert all(line.get_visible() for axes in figure.axes for line in axes.lines)
    figure.axes[0].set_title("changed")
    assert shown.figure().axes[0].get_title() != "changed"
    for name, start in {"a.svg": b"<?xml", "é b.PDF": b"%PDF", "c.png": b"\x89PNG"}.items():
        (tmp_path / name).write_text("old")
        shown.save(str(tmp_path / name))
        assert (tmp_path / name).read_bytes().startswith(start)
    assert b"<image" not in (tmp_path / "a.svg").read_bytes()
    with pytest.raises(ValueError, match=".svg, .pdf or .png"):
        shown.save(tmp_path / "lesson.ipynb")
    with pytest.raises(FileNotFoundError, match="no folder"):
        shown.save(tmp_path / "missing/a.svg")
    assert len(list(tmp_path.iterdir())) == 3


def test_the_paper_stays_white():
    live = cl.explorers.first_look()
    assert Image.open(io.BytesIO(live.image.value)).convert("RGB").getpixel((0, 0)) == (255, 255, 255)
