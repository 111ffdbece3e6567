"""The results. Each is a plain object that can be pickled; `to_dict` gives its fields."""

import html
import os
from pathlib import Path
from typing import Any, ClassVar, Literal

import numpy as np

from . import _core
from ._input import Floats, Indices


class Result:
    """Named fields, which each subclass lists."""

    # The fields that are results themselves, or lists of them.
    _parts: ClassVar[dict[str, type["Result"]]] = {}

    def __init__(self, fields: dict[str, Any]) -> None:
        for name, kind in self._parts.items():
            part = fields.get(name)
            fields[name] = (
                None if part is None else kind(part) if isinstance(part, dict) else [*map(kind, part)]
            )
        self.__dict__ = fields

    def to_dict(self) -> dict[str, Any]:
        """The fields, by name."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def __repr__(self) -> str:
        def shown(value: Any) -> str:
            return (
                f"<array {value.shape}>" if isinstance(value, np.ndarray) and value.size > 10 else repr(value)
            )

        fields = ", ".join(f"{name}={shown(value)}" for name, value in self.to_dict().items())
        return f"{type(self).__name__}({fields})"


class D2(Result):
    """The correlation dimension, its 90% interval, and the scaling region that it comes from."""

    value: float
    low: float
    high: float
    radius_range: Floats
    dim_range: Indices


class CorrelationSums(Result):
    """`sums` and their local `slopes` have a row for each of `dims` and a column for each of `radii`."""

    dims: Indices
    radii: Floats
    pairs: Indices
    sums: Floats
    slopes: Floats


class Correlation(CorrelationSums):
    """Correlation sums, and D2 if they have a scaling region."""

    _parts: ClassVar = {"correlation_dimension": D2}
    correlation_dimension: D2 | None
    lag: int | None
    theiler: int

    @property
    def value(self) -> float | None:
        """D2 itself."""
        return None if self.correlation_dimension is None else self.correlation_dimension.value


class Exponent(Result):
    """The slopes of Rosenstein's and Kantz's curves over `step_range`, in nats."""

    per_sample: float
    per_time: float | None
    kantz_per_sample: float
    step_range: Indices


class Lyapunov(Result):
    """The mean log distance of neighbours after each of `steps`, and the exponent if it rises straight."""

    _parts: ClassVar = {"exponent": Exponent}
    exponent: Exponent | None
    steps: Indices
    rosenstein: Floats
    kantz: Floats
    dim: int
    lag: int
    theiler: int


class Nonlinearity(Result):
    """`error_ratio` is the forecast error over that of the surrogates: near 1 for linear noise."""

    p_value: float
    error_ratio: float
    comparisons: list[dict[str, float]]
    surrogates: int


class Skill(Result):
    """The scores of `scored` forecasts; None where undefined."""

    rho: float | None
    rmse: float | None
    mae: float | None
    scored: int


class SkillAt(Skill):
    """A forecast's scores, beside those of repeating the last value, and its settings."""

    _parts: ClassVar[dict[str, type[Result]]] = {"persistence": Skill}
    persistence: Skill | None
    dim: int
    lag: int | None
    terms: list[dict[str, int]]
    method: Literal["simplex", "smap"]
    theta: float | None = None
    horizon: int
    theiler: int
    library_rows: int


class _Forecasts(Result):
    origins: Indices
    predicted: Floats
    low: Floats | None
    high: Floats | None

    def __init__(self, fields: dict[str, Any]) -> None:
        if fields["predicted"].shape[1] == 1:
            for name in ("predicted", "observed", "variance", "low", "high"):
                if fields.get(name) is not None:
                    fields[name] = fields[name][:, 0]
        super().__init__(fields)


class Future(_Forecasts):
    """Forecasts past the end of each group, each `horizons` after its origin."""

    horizons: Indices


class Forecast(_Forecasts, SkillAt):
    """Arrays have a row for each of `origins`, and with several targets a column for each.

    `coefficients` are S-map's: the intercept, then a slope for each term. With several targets they have a
    leading axis for those.
    """

    _parts: ClassVar = {"persistence": Skill, "future": Future}
    observed: Floats
    variance: Floats | None
    coefficients: Floats | None
    left_out: int
    future: Future | None
    views: list[dict[str, Any]] | None = None

    def __init__(self, fields: dict[str, Any]) -> None:
        if each := fields["coefficients"]:
            fields["coefficients"] = each[0] if len(each) == 1 else np.stack(each)
        super().__init__(fields)


class HorizonScan(Result):
    """Cross-map skill against the horizon. `delay` is the samples that an effect takes to show."""

    horizons: Indices
    rho: Floats
    best: int
    delay: int | None


class CrossMap(Result):
    """`influence` says whether the estimated series appears to drive the embedded one."""

    _parts: ClassVar = {"scan": HorizonScan}
    influence: Literal["drives", "follows", "no_evidence", "untested"]
    sizes: Indices
    rho: Floats
    spread: Floats
    converges: bool | None
    p_value: float | None
    surrogates: str | dict[str, float] | None
    scan: HorizonScan | None
    dim: int
    lag: int | None
    horizon: int
    theiler: int
    rows: int


class Xmap(Result):
    """The matrix `rho`, each row's (dim, lag, theiler), and the reason for each row or column left out."""

    rho: Floats
    embeddings: list[tuple[int, int, int] | None]
    skipped_rows: dict[int, str]
    skipped_columns: dict[int, str]


class ForecastSkill(Skill):
    """Skill on the last quarter of a series, with the dimension and lag that were chosen on the rest."""

    _parts: ClassVar = {"persistence": Skill, "autoregression": Skill}
    dim: int
    lag: int
    horizon: int
    persistence: Skill
    autoregression: Skill
    scan: dict[str, Any]


class Analysis(Result):
    """The verdict on a series, its numbers, and the curves behind them.

    `dimension`, `correlation_dimension` and `takens_bound` are None unless the series is low-dimensional.
    """

    _parts: ClassVar = {
        "correlation_dimension": D2,
        "forecast": ForecastSkill,
        "lyapunov": Lyapunov,
        "nonlinearity": Nonlinearity,
        "correlation": CorrelationSums,
    }
    structure: Literal["low_dimensional", "noise_like", "inconclusive"]
    reason: str
    summary: str
    lag: int
    theiler: int
    dimension: int | None
    correlation_dimension: D2 | None
    takens_bound: int | None
    forecast: ForecastSkill | None
    lyapunov: Lyapunov | None
    nonlinearity: Nonlinearity | None
    caveats: list[dict[str, Any]]
    rhythm: dict[str, float | None]
    samples: int
    time_step: dict[str, Any] | None
    seed: int
    lag_search: dict[str, Any]
    fnn: dict[str, Any] | None
    cao: dict[str, Any] | None
    correlation: CorrelationSums | None
    _source: tuple[Any, dict[str, Any]]

    def report(self) -> str:
        """The report, as one self-contained HTML page."""
        return _core.report(*self._source)

    def save_report(self, path: str | os.PathLike[str]) -> None:
        """Writes the report to a file."""
        Path(path).write_text(self.report(), encoding="utf-8")

    def _repr_html_(self) -> str:
        # In a frame, so that its styles and the notebook's leave each other alone.
        style = "width: 100%; height: 80vh; min-height: 600px; border: 0"
        return f'<iframe sandbox style="{style}" srcdoc="{html.escape(self.report())}"></iframe>'

    def __repr__(self) -> str:
        return self.summary
