"""The picture on the opening page."""

import numpy as np
from matplotlib.figure import Figure

from tdlcore.book.figures.definitions import SQUARE
from tdlcore.book.figures.style import BLACK, CLASS_TINTS, panels
from tdlcore.models import DecisionList
from tdlcore.plot import plane


def idea_figure(f: DecisionList, X: np.ndarray) -> Figure:
    """Return a list in the plane, beside the chain of questions that it asks."""
    figure, (left, right) = panels(2, height=3.6, width_ratios=[1, 1.05])
    plane.draw_model(left, f, SQUARE)
    plane.draw_points(left, X, f.predict(X), size=16)
    left.set(xticks=[0, 5, 10], yticks=[0, 5, 10])

    def box(text: str, x: float, y: float, colour: str = "white") -> object:
        frame = {"boxstyle": "round,pad=0.35", "facecolor": colour, "edgecolor": BLACK}
        return right.text(x, y, text, ha="center", va="center", bbox=frame)

    def arrow(start: tuple[float, float], end: tuple[float, float]) -> None:
        right.annotate("", end, start, arrowprops={"arrowstyle": "-|>", "color": BLACK})

    for i, (test, label) in enumerate(f.terms):
        question = test.to_text(["x_1", "x_2"]).replace("*", "").replace(">=", r"\geq")
        box(f"${question}$ ?", 0.33, -i)
        box(f"label {label}", 0.88, -i, CLASS_TINTS[label])
        right.text(0, -i, f"{i + 1}.", va="center")
        arrow((0.6, -i), (0.78, -i))
        right.text(0.68, 0.08 - i, "yes", ha="center", size=9)
        arrow((0.33, -i - 0.22), (0.33, -i - 0.78))
        right.text(0.36, -i - 0.52, "no", size=9)
    box(f"label {f.default}", 0.33, -len(f), CLASS_TINTS[f.default])
    right.set(xlim=(0, 1), ylim=(-len(f) - 0.3, 0.3))
    right.set_axis_off()
    return figure
