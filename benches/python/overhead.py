"""What Python and Dask add to the work itself. See `cargo xtask`."""

import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ntsa_rs as nt
import ntsa_rs.dask
import numpy as np
from distributed import Client, LocalCluster

REPEATS = 3000
SERIES, SAMPLES = 9000, 1000


def calls(rust: Path) -> None:
    """The same calls as `benches/src/bin/calls.rs`."""
    x = nt.generate("lorenz", 1000)
    states = np.ascontiguousarray(nt.delay_embed(x, 3, 8))
    library, targets, queries = states[:500], states[1:501, 0].copy(), states[500:]
    work: dict[str, Callable[[], Any]] = {
        "delay_embed": lambda: nt.delay_embed(x, 3, 8),
        "average_mutual_information": lambda: nt.average_mutual_information(x, 20),
        "optimal_lag": lambda: nt.optimal_lag(x),
        "false_nearest_neighbours": lambda: nt.false_nearest_neighbours(x, 8),
        "simplex_projection": lambda: nt.simplex_projection(library, targets, queries),
        "mean_rho": lambda: nt.mean_rho(x[1:], x[:-1]),
        "forecast": lambda: nt.forecast(x, method="simplex", dim=3, lag=8),
    }
    print("| Call on 1,000 samples | Rust, µs | Python, µs | More |\n|---|--:|--:|--:|")
    for name, text in map(str.split, subprocess.check_output([rust], text=True).splitlines()):
        own = 1e6 * min(timeit.repeat(work[name], number=1, repeat=REPEATS))
        print(f"| `{name}` | {float(text):.1f} | {own:.1f} | {own - float(text):.1f} |", flush=True)


def cluster() -> None:
    data = np.column_stack([nt.generate("ikeda", SAMPLES, seed=seed, noise=0.1) for seed in range(SERIES)])
    start = time.perf_counter()
    nt.xmap(data, dim=4, lag=1, threads=2)
    local = time.perf_counter() - start
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as workers,
        Client(workers),
        tempfile.TemporaryDirectory() as folder,
    ):
        start = time.perf_counter()
        ntsa_rs.dask.xmap(data, dim=4, lag=1).to_zarr(f"{folder}/rho.zarr")
        spread = time.perf_counter() - start
    print(f"\nAll pairs of {SERIES:,} series of {SAMPLES:,} samples: two threads {local:.1f} s,")
    print(f"two workers writing Zarr {spread:.1f} s, which is {local / spread:.0%} of the throughput.")


if __name__ == "__main__":
    calls(Path(sys.argv[1]) / "release" / "calls")
    if "--calls" not in sys.argv:
        cluster()
