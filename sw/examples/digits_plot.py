"""Draws the training curves of digits.py as an SVG."""

import math
from dataclasses import dataclass
from functools import partial

import line_plot  # type: ignore[import-not-found, unused-ignore]


@dataclass
class Curve:
    name: str
    losses: list[float]  # On the training images, for each epoch.
    accuracies: list[float]  # On those held out, in percent.


def plot(curves: list[Curve]) -> str:
    epochs = len(curves[0].losses)
    by_epoch = partial(
        line_plot.panel,
        x_title="Epoch",
        x_range=(0.5, epochs + 0.5),
        x_ticks=range(1, epochs + 1, math.ceil(epochs / 10)),
    )
    losses = by_epoch(
        line_plot.LEFT_PANEL,
        "Training loss",
        [list(enumerate(curve.losses, 1)) for curve in curves],
        y_candidates=[digit * 10.0**power for power in range(-4, 2) for digit in (1, 2, 5)],
        y_scale=math.log,
    )
    accuracies = by_epoch(
        line_plot.RIGHT_PANEL,
        "Held-out accuracy, %",
        [list(enumerate(curve.accuracies, 1)) for curve in curves],
        y_candidates=[float(percent) for percent in range(101)],
    )
    return "\n".join(line_plot.figure([*losses, *accuracies], [curve.name for curve in curves]))
