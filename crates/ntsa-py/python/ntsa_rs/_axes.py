"""An array with time along any axis, as named series."""

import numpy as np
from numpy.typing import ArrayLike

from ._input import Floats, floats


def series_along(values: ArrayLike, axis: int) -> dict[str, Floats]:
    """Each series is named by its place on the other axes, such as "3" or "3_0", in the array's order."""
    moved = np.ascontiguousarray(np.moveaxis(floats(values), axis, -1))
    return {"_".join(map(str, place)) or "0": moved[place] for place in np.ndindex(moved.shape[:-1])}
