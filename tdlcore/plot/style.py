"""The look of a class: a colour of Okabe and Ito, and a shape that needs no colour."""

BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
GREY = "#777777"
BLACK = "#222222"

PALETTE = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, BLACK, GREY)
TINTS = ("#DCEBF5", "#FCF0D6", "#D6F0E8", "#F8E3D3", "#F6E6EF", "#E6F4FC", "#DDDDDD", "#F0F0F0")
MARKERS = ("o", "^", "s", "D", "v", "P", "X", "*")
HATCHES = ("", "/", "\\", "|", "-", "x", "+", "O")
LABELS = ("label 0", "label 1")


def literal(text: object) -> str:
    """Return a user's text so that matplotlib takes none of it for a formula."""
    return str(text).replace("$", r"\$")
