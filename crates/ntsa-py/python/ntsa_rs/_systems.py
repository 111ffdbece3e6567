"""Series whose nature is known."""

from collections.abc import Sequence

from . import _core
from ._input import Floats

SYSTEMS, NOISES = map(tuple, _core.systems_and_noises())


def generate(
    name: str,
    samples: int = 10_000,
    *,
    dt: float | None = None,
    noise: float = 0.0,
    seed: int = 0,
    transient: int | None = None,
    start: Sequence[float] | None = None,
    parameters: dict[str, float] | None = None,
    all_variables: bool = False,
) -> Floats:
    """The first variable of one of `SYSTEMS`, or one of `NOISES`; with `all_variables`, a column for each.

    `dt` is the time between samples, and `noise` the observation noise as a share of the standard deviation.
    A noise takes its settings in its name, as in "ar1:0.5".
    """
    made = _core.generate(
        name,
        samples,
        dt=dt,
        noise=noise,
        seed=seed or 0,
        transient=transient,
        start=start,
        parameters=parameters or {},
    )
    return made if all_variables else made[:, 0].copy()
