"""Draws with matplotlib a graph whose nodes and arrows Rust has placed."""

import math
from typing import Any

from . import _core
from ._frames import optional

_LONGEST_NAME = 24
# The room for a letter of a name, and that beyond the longest, in radii of the circle.
_LETTER, _CROWDED_LETTER, _MARGIN = 0.075, 0.028, 0.2
# The two labels of a two-way link lie apart, each nearer to its source.
_LABEL_PLACE = 0.42


def draw_graph(graph: dict[str, Any], is_crowded: bool, ax: Any) -> None:
    places = [complex(*node["place"]) for node in graph["nodes"]]
    for arrow in graph["arrows"]:
        start, end = (places[node] for node in arrow["ends"])
        _draw_arrow(arrow, start, end, is_crowded, ax)
    names = [_abridged(node["name"]) for node in graph["nodes"]]
    for name, place in zip(names, places, strict=True):
        _draw_node(name, place, is_crowded, ax)

    beside = 1 + _MARGIN + max(map(len, names), default=0) * (_CROWDED_LETTER if is_crowded else _LETTER)
    above = beside if is_crowded else 1 + 2 * _MARGIN
    ax.set(xlim=(-beside, beside), ylim=(-above, above), aspect="equal")
    ax.set_axis_off()
    if graph["key"]:
        line = optional("matplotlib.lines", "plot").Line2D
        lines = [line([], [], color=_core.rgb(colour), label=meaning) for colour, meaning in graph["key"]]
        ax.legend(handles=lines, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=len(lines), frameon=False)


def _draw_arrow(arrow: dict[str, Any], start: complex, end: complex, is_crowded: bool, ax: Any) -> None:
    colour, width = _core.rgb(arrow["colour"]), 0.6 + (2.0 if is_crowded else 4.0) * arrow["weight"]
    gap = 4 if is_crowded else 7
    curve = optional("matplotlib.patches", "plot").FancyArrowPatch(
        (start.real, start.imag),
        (end.real, end.imag),
        connectionstyle=f"arc3,rad={arrow['bend']}",
        arrowstyle="-|>",
        mutation_scale=8 + 2 * width,
        linewidth=width,
        joinstyle="miter",
        color=colour,
        shrinkA=gap,
        shrinkB=gap,
    )
    ax.add_patch(curve)
    if arrow["label"]:
        control = (start + end) / 2 - 1j * arrow["bend"] * (end - start)
        rest = 1 - _LABEL_PLACE
        place = rest**2 * start + 2 * rest * _LABEL_PLACE * control + _LABEL_PLACE**2 * end
        disc = {"boxstyle": "circle,pad=0.2", "facecolor": "white", "edgecolor": colour}
        ax.text(place.real, place.imag, arrow["label"], ha="center", va="center", size="small", bbox=disc)


def _draw_node(name: str, place: complex, is_crowded: bool, ax: Any) -> None:
    """The name runs away from the circle, and on a crowded one along its radius."""
    ax.plot(place.real, place.imag, "o", color="0.15", markersize=4 if is_crowded else 8)
    is_left, is_centred = place.real < 0, abs(place.real) < 0.01 and not is_crowded
    angle = math.degrees(math.atan2(place.imag, place.real)) + (180 if is_left else 0)
    gap = 14 if is_centred else 9
    ax.annotate(
        name,
        (place.real, place.imag),
        (gap * place.real, gap * place.imag),
        textcoords="offset points",
        ha="center" if is_centred else "right" if is_left else "left",
        va="center",
        rotation=angle if is_crowded else 0,
        rotation_mode="anchor",
        size="small" if is_crowded else "medium",
        parse_math=False,
    )


def _abridged(name: str) -> str:
    """Without its middle, since the names of channels often differ only at their end."""
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}"
