"""The report's plots, each a row of panels, one for each task. Slow to import."""

import base64
import io
from collections.abc import Callable

import matplotlib as mpl
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from infoflow.evaluation.names import SYSTEMS
from infoflow.models.estimator import TASKS

# Okabe and Ito's colours, which colour-blind readers can tell apart. The controls are grey.
STYLES = {
    "default": ("#0072b2", "-"),
    "starter": ("#56b4e9", "--"),
    "paper": ("#d55e00", "-"),
    "bag_of_words": ("#e69f00", "--"),
    "timing": ("#666666", ":"),
    "length": ("#aaaaaa", "-."),
    "annotators": ("#009e73", "-"),
}
PANEL_INCHES = 2.9
WHOLE_RANGE = (-0.02, 1.02)


def _panels(rows: pl.DataFrame, draw: Callable[[Axes, pl.DataFrame], None], x_label: str, y_label: str) -> str | None:
    """An SVG image as a data URL, or None with nothing to draw."""
    tasks = [task for task in TASKS if task in rows["task"]]
    if not tasks:
        return None
    with mpl.rc_context(
        {"font.size": 9, "svg.hashsalt": "infoflow", "axes.spines.top": False, "axes.spines.right": False}
    ):
        figure = Figure(figsize=(PANEL_INCHES * len(tasks) + 1.8, PANEL_INCHES), layout="constrained")
        panels = figure.subplots(1, len(tasks), sharey=True, squeeze=False)[0]
        for panel, task in zip(panels, tasks, strict=True):
            draw(panel, rows.filter(task=task))
            panel.set(title=task.upper(), xlabel=x_label)
            panel.grid(color="#e8ecf1")
            panel.set_axisbelow(True)
        panels[0].set_ylabel(y_label)
        if lines := {line.get_label(): line for panel in panels for line in panel.get_legend_handles_labels()[0]}:
            figure.legend(handles=list(lines.values()), loc="outside right upper", frameon=False)
        image = io.BytesIO()
        figure.savefig(image, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()


def _each_system(panel: Axes, rows: pl.DataFrame, x: str, y: str, marker: str = "") -> None:
    for system, (colour, dashes) in STYLES.items():
        if len(line := rows.filter(system=system)):
            panel.plot(line[x], line[y], color=colour, linestyle=dashes, marker=marker, ms=3, label=SYSTEMS[system])
    panel.set(xlim=WHOLE_RANGE, ylim=WHOLE_RANGE)


def f_scores(rows: pl.DataFrame) -> str | None:
    shown = [system for system in reversed(STYLES) if system in rows["system"]]

    def draw(panel: Axes, scores: pl.DataFrame) -> None:
        for each in scores.iter_rows(named=True):
            place, colour = shown.index(each["system"]), STYLES[each["system"]][0]
            panel.plot([100 * each["f_low"], 100 * each["f_high"]], [place, place], color=colour)
            panel.plot(100 * each["f_score"], place, "o", color=colour)
        panel.set_yticks(range(len(shown)), [SYSTEMS[system] for system in shown])
        panel.set(xlim=(-2, 102), ylim=(-0.5, len(shown) - 0.5))

    return _panels(rows, draw, "F, with its 95% interval", "")


def precision_recall(rows: pl.DataFrame) -> str | None:
    return _panels(rows, lambda panel, own: _each_system(panel, own, "recall", "precision"), "Recall", "Precision")


def calibration(rows: pl.DataFrame) -> str | None:
    def draw(panel: Axes, own: pl.DataFrame) -> None:
        panel.plot([0, 1], [0, 1], color="#aaaaaa", linewidth=0.8)
        _each_system(panel, own, "chance", "observed", marker="o")

    return _panels(rows, draw, "Probability given", "Share labelled 1")


def learning(rows: pl.DataFrame) -> str | None:
    def draw(panel: Axes, own: pl.DataFrame) -> None:
        labels, colour = own["labelled_pairs"], STYLES["default"][0]
        panel.fill_between(labels, 100 * own["f_low"], 100 * own["f_high"], color=colour, alpha=0.15, linewidth=0)
        panel.plot(labels, 100 * own["f_score"], color=colour, marker="o", ms=3)
        panel.set_xscale("symlog", linthresh=10, linscale=0.5)
        panel.xaxis.set_major_formatter("{x:,.0f}")
        panel.set_ylim(-2, 102)

    return _panels(rows, draw, "Labelled pairs", "F")
