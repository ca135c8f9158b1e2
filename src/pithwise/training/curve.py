"""The learning curve, drawn as in figure 2 of Mollá (2017)."""

import io
from pathlib import Path

import numpy as np

from pithwise.errors import UsageError
from pithwise.extras import require
from pithwise.files import write_atomically
from pithwise.training.result import Result

WINDOW = 1000

_MOST_POINTS = 1500


def check_plot(path: Path) -> None:
    """Fail before the training rather than after it."""
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise UsageError(f"{path}: a plot's name must end in .png, .svg or .pdf")
    require("train", "matplotlib")


def draw_curve(result: Result, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 4.2), layout="constrained")
    axes = figure.add_subplot()
    if result.episodes:
        window = min(WINDOW, max(1, result.episodes // 10))
        sums = np.cumsum([0.0, *result.rewards])
        ends = np.unique(np.linspace(window, result.episodes, _MOST_POINTS).astype(int))
        label = f"training, mean of the last {window:,} episodes"
        axes.plot(ends, (sums[ends] - sums[ends - window]) / window, "k", linewidth=0.8, label=label)
    axes.plot(list(result.dev_scores), list(result.dev_scores.values()), "tab:red", label="held out")
    kept = f"policy kept ({result.best_score:.3f})"
    axes.plot(result.best_episode, result.best_score, "o", color="tab:red", label=kept)
    axes.set(xlabel="episodes", ylabel="reward")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    image = io.BytesIO()
    figure.savefig(image, format=path.suffix[1:].lower(), dpi=130)
    write_atomically(path, image.getvalue())
