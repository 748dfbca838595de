"""Choose the settings at which a live plot is recorded."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import ipywidgets as widgets

from course_lib import Live

MOST_PICTURES = 400  # of one plot, unless its menus and wanted stops alone make more
MOST_STOPS = 61  # of one slider
# A slider keeps every step, or every second one, and so on. These strides leave round numbers.
_STRIDES = (1, 2, 4, 5, 10, 20, 25, 40, 50, 100, 200, 500, 1000)


@dataclass
class Stops:
    """Where one control may stand. `labels` says each value as the control would."""

    values: list[Any]
    labels: list[str]

    def only(self, kept: list[Any]) -> "Stops":
        places = [place for place, value in enumerate(self.values) if value in kept]
        return Stops([self.values[place] for place in places], [self.labels[place] for place in places])


def kind_of(control: widgets.Widget) -> str:
    if isinstance(control, widgets.Checkbox):
        return "switch"
    return "menu" if isinstance(control, widgets.Dropdown) else "slider"


def grid(
    controls: Mapping[str, widgets.Widget], wanted: Mapping[str, Sequence[float]], most: int = MOST_PICTURES
) -> dict[str, Stops]:
    """Start coarse. Then refine whichever slider has the fewest stops, for as long as the grid stays small."""
    if unknown := set(wanted) - set(controls):
        raise ValueError(f"The cell's stops name {sorted(unknown)}, but its controls are {list(controls)}.")
    finer = {name: _coarse_to_fine(control, wanted.get(name, ())) for name, control in controls.items()}
    chosen = {name: options.pop(0) for name, options in finer.items()}
    while unfinished := [name for name in controls if finer[name]]:
        name = min(unfinished, key=lambda name: len(chosen[name].values))
        trial = chosen | {name: finer[name].pop(0)}
        size = math.prod(len(stops.values) for stops in trial.values())
        if size <= most and len(trial[name].values) <= MOST_STOPS:
            chosen = trial
    return chosen


def allowed_settings(live: Live, stops: Mapping[str, Stops]) -> list[dict[str, Any]]:
    """The points of the grid at which the controls can stand. Linked sliders rule some out, by pushing."""
    for control in live.controls.values():
        control.unobserve(live.changed, "value")  # only the controls are being tried, so draw nothing
    start = live.values
    allowed = []
    for values in product(*(each.values for each in stops.values())):
        setting = dict(zip(stops, values))
        _move(live, setting)
        if live.values == setting:
            allowed.append(setting)
    _move(live, start)
    return allowed


def _move(live: Live, setting: Mapping[str, Any]) -> None:
    for name, value in setting.items():
        live.controls[name].value = value


def _coarse_to_fine(control: widgets.Widget, wanted: Sequence[float]) -> list[Stops]:
    if isinstance(control, widgets.Checkbox):
        return [Stops([False, True], ["off", "on"])]
    if hasattr(control, "options"):
        return [Stops(list(control._options_values), list(control._options_labels))]
    return [_slider_stops(control, stride, wanted) for stride in reversed(_STRIDES)]


def _slider_stops(slider: widgets.Widget, stride: int, wanted: Sequence[float]) -> Stops:
    gap = stride * slider.step
    multiples = range(math.ceil(slider.min / gap), math.floor(slider.max / gap) + 1)
    places = [slider.min, *(count * gap for count in multiples), slider.max]
    digits = 6
    if isinstance(slider, widgets.FloatLogSlider):  # whose limits and step are exponents
        places = [slider.base**place for place in places]
        digits = 3
    if outside := [value for value in wanted if not places[0] <= value <= places[-1]]:
        raise ValueError(f"The slider {slider.description!r} does not reach {outside}.")
    rounded = [round(place, 12) for place in places]  # so that 3 × 0.1 is 0.3
    by_label = {_label(value, digits): value for value in [*rounded, *wanted, slider.value]}
    labels = sorted(by_label, key=by_label.__getitem__)
    return Stops([by_label[label] for label in labels], labels)


def _label(value: float, digits: int) -> str:
    shortened = float(f"{value:.{digits}g}")
    return f"{shortened:,g}".replace("-", "−")
