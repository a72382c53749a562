"""Any chart at the size that it will have on paper, and as a file."""

from collections.abc import Callable
from functools import partial, wraps
from os import PathLike
from pathlib import Path
from typing import Annotated

import plotly.graph_objects as go
from annotated_types import Interval

from lego_core.errors import LegoError
from lego_core.validation import parsed

WIDTH, TYPE_SIZE = 17.0, 8.0  # centimetres and points: the full width of a journal's page
LENGTHS, TYPE_SIZES = (4.0, 100.0), (4.0, 36.0)
DOTS_PER_CENTIMETRE = 600 / 2.54  # of a PNG
_TYPE_PIXELS = 13  # the size of the text that charts are designed with
_POINTS_PER_CENTIMETRE = 72 / 2.54
_AXIS = {"gridcolor": "#e3e9ea", "zerolinecolor": "#c5d0d2", "title": {"font": {"size": _TYPE_PIXELS}}}
_PAPER = {
    "font": {"family": "Arial, Helvetica, sans-serif", "size": _TYPE_PIXELS, "color": "#17262b"},
    "paper_bgcolor": "white",
    "plot_bgcolor": "white",
    "xaxis": _AXIS,
    "yaxis": _AXIS,
}


def resizable[**P](draw: Callable[P, go.Figure]) -> Callable[P, go.Figure]:
    """For a chart that is laid out in pixels: its figure remembers how to be drawn at another size.

    `draw` must take `size` and `type_size` as keywords.
    """

    @wraps(draw)
    def remembering(*arguments: P.args, **keywords: P.kwargs) -> go.Figure:
        figure = draw(*arguments, **keywords)
        figure._redraw = partial(draw, *arguments, **keywords)
        return figure

    return remembering


def pixels_per_centimetre(type_size: float) -> float:
    """A chart is drawn with its usual text, at the scale that makes that text `type_size` points."""
    return _POINTS_PER_CENTIMETRE * _TYPE_PIXELS / type_size


def on_paper(figure: go.Figure, width: float, height: float | None, type_size: float) -> go.Figure:
    """A copy in black on white, for `width` by `height` centimetres. A network grows if its names need it."""
    length = Annotated[float, Interval(ge=LENGTHS[0], le=LENGTHS[1])]
    points = parsed(Annotated[float, Interval(ge=TYPE_SIZES[0], le=TYPE_SIZES[1])], type_size, "type_size")
    scale = pixels_per_centimetre(points)
    across = round(parsed(length, width, "width") * scale)
    down = (
        round(parsed(length, height, "height") * scale) if height is not None else figure.layout.height or 400
    )
    if redraw := getattr(figure, "_redraw", None):
        figure = redraw(size=(across, down), type_size=_TYPE_PIXELS)
        down = figure.layout.height
    spec = figure.to_dict()
    layout = spec["layout"] | {"template": {"layout": _PAPER}, "width": across, "height": down}
    layout["meta"] = {"width": across}  # a page narrows a preview that does not fit
    layout["font"] = layout.get("font", {}) | _PAPER["font"]
    return go.Figure({"data": spec["data"], "layout": layout})


def save_figure(
    figure: go.Figure,
    path: str | PathLike[str],
    *,
    width: float = WIDTH,
    height: float | None = None,
    type_size: float = TYPE_SIZE,
) -> None:
    """Save a figure for print, at the size that it will have on the page.

    A network is laid out afresh for that size, so changes made to its figure after `plot` are not saved.
    Chrome or Chromium does the drawing, and must be installed.

    Parameters
    ----------
    figure : plotly.graph_objects.Figure
        As `plot` returns it.
    path : str or Path
        Its ending gives the format: ``.pdf`` or ``.svg`` (vectors), or ``.png`` (600 dots an inch).
    width : float, default 17
        In centimetres.
    height : float, optional
        In centimetres. By default the figure keeps its own number of lines of text. A network is made
        higher than this if its names need the room.
    type_size : float, default 8
        Of the text, in points.

    Examples
    --------
    >>> import tempfile
    >>> import lego_core as lego
    >>> network = lego.learn_network(lego.load("cafe").Y)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     lego.save_figure(network.plot(), f"{folder}/cafe.pdf", width=8.5, height=6)
    """
    import kaleido
    from kaleido.errors import ChromeNotFoundError

    path = Path(path)
    kind = path.suffix.lower().removeprefix(".")
    if kind not in ("pdf", "svg", "png"):
        raise LegoError(f"A figure is saved as .pdf, .svg or .png, and {path.name} is none of them.")
    figure = on_paper(figure, width, height, type_size)
    across, down = figure.layout.width, figure.layout.height
    # Of the file's own units: a browser prints 96 pixels to the inch.
    scale = (DOTS_PER_CENTIMETRE if kind == "png" else 96 / 2.54) * width / across
    options = {"format": kind, "width": across, "height": down, "scale": scale}
    try:
        # MathJax would be fetched from the internet.
        content = kaleido.calc_fig_sync(figure.to_dict(), opts=options, kopts={"mathjax": False})
    except ChromeNotFoundError:
        raise LegoError(
            "Saving a figure needs Chrome or Chromium. Install one, or download the chart from the app."
        ) from None
    try:
        path.write_bytes(content)
    except OSError as error:
        raise LegoError(f"{path} cannot be written: {error.strerror}.") from None
