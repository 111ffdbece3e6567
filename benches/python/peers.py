"""Compares ntsa_rs with the fastest Python packages, on the same inputs and cores. See `cargo xtask`."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import ntsa_rs
import numpy as np
from jobs import HEADLINE, LINKS, WIDE, Job

PEERS = {
    "ntsa": ["ntsa==0.3.1"],
    "nolitisea": ["nolitisea==0.1.0"],
    "edmkit": ["edmkit==0.0.8"],
    "kedm": ["kedm==0.10.1"],
    "fastccm": ["fastccm==0.4.2", "torch"],
    "statsforecast": ["statsforecast==2.1.1"],
    "antropy": ["antropy==0.2.3"],
    "neurokit2": ["neurokit2==0.3.0"],
    "dynachaos": ["dynachaos==0.4.1"],
    "tsdynamics": ["tsdynamics==6.1.1"],
    "infomeasure": ["infomeasure==0.6.3"],
    # It imports joblib without asking for it.
    "tigramite": ["tigramite==5.2.10.1", "joblib"],
}
# edmkit needs Python 3.13; the variable points pyenv's shim at it.
PYTHON = os.environ.get("PEER_PYTHON", "python3.13")
ENVIRONMENT = {
    name: value for name, value in os.environ.items() if name not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
} | {"PYENV_VERSION": "3.13"}


@cache
def interpreter(peer: str, target: Path) -> Path | None:
    """That of the peer's own environment, or None if it cannot be installed."""
    folder = target / "peers" / peer
    python = folder / "bin" / "python"
    steps = [] if python.exists() else [[PYTHON, "-m", "venv", str(folder)]]
    try:
        for step in [*steps, [str(python), "-m", "pip", "install", "--quiet", *PEERS[peer]]]:
            subprocess.run(step, env=ENVIRONMENT, check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"{peer} is skipped: {error}", file=sys.stderr)
        return None
    return python


def signal(name: str, samples: int, series: int) -> Any:
    if name == "coupled":
        return ntsa_rs.generate("coupled-logistic", samples, all_variables=True)
    if name == "monthly":
        months, noise = np.arange(samples), np.random.default_rng(1).normal(size=(2, samples))
        season = 10 * np.sin(2 * np.pi * months / 12) + 3 * np.cos(4 * np.pi * months / 12)
        return 100 + 0.1 * months + season + 0.5 * noise[0].cumsum() + noise[1]
    if name == "linked":
        values = np.random.default_rng(1).normal(size=(samples, series))
        for row in range(max(delay for *_, delay in LINKS), samples):
            values[row] += 0.5 * values[row - 1]
            for source, target, delay in LINKS:
                values[row, target] += 0.4 * values[row - delay, source]
        return values
    if name == "driven":
        values = np.random.default_rng(1).normal(size=(samples, 2))
        values[1:, 1] += 0.8 * values[:-1, 0]
        return values
    system, share = {
        "clean": ("lorenz", 0.0),
        "noisy": ("lorenz", 0.1),
        "rossler": ("rossler", 0.1),
        "white": ("white", 0.0),
    }[name]
    return np.column_stack(
        [ntsa_rs.generate(system, samples, noise=share, seed=seed + 1) for seed in range(series)]
    ).squeeze()


def measure(job: Job, side: str, python: Path | str, folder: Path, **variables: str) -> dict[str, Any] | None:
    answer = folder / "answer.npy"
    answer.unlink(missing_ok=True)
    command = [python, Path(__file__).with_name("worker.py"), job.name, side, folder / "input.npy", answer]
    done = subprocess.run(command, env=ENVIRONMENT | variables, capture_output=True, text=True)
    if done.returncode:
        print(f"{side} failed at {job.name}: {done.stderr[-400:]}", file=sys.stderr)
        return None
    return {
        **json.loads(done.stdout.splitlines()[-1]),
        "side": side,
        "answer": np.load(answer) if answer.exists() else None,
    }


def agrees(own: Any, theirs: Any, tolerance: float) -> bool:
    if own is None or theirs is None or own.size != theirs.size:
        return False
    return bool(np.nanmedian(np.abs(own.ravel() - theirs.ravel())) <= tolerance * np.nanmax(np.abs(own)))


def milliseconds(found: dict[str, Any]) -> str:
    return format(float(format(1000 * found["seconds"], ".3g")), ",g")


def row(job: Job, target: Path, folder: Path) -> list[str]:
    np.save(folder / "input.npy", signal(*job.data))
    own, narrow, alone = (
        measure(job, "ours", sys.executable, folder, **variables)
        for variables in ({}, {"NTSA_SIMD": "avx2"}, {"RAYON_NUM_THREADS": "1"})
    )
    pythons = {peer: interpreter(peer, target) for peer in job.sides if peer != "ours"}
    peers = [
        found for peer, python in pythons.items() if python and (found := measure(job, peer, python, folder))
    ]
    if not (own and narrow and alone):
        sys.exit(1)
    time = milliseconds(own)
    threads = f"{alone['seconds'] / own['seconds']:.1f}x"
    if not peers:
        return [job.name, "skipped", "", time, "", "", "", threads, f"{own['megabytes']:.0f}", ""]
    peer = min(peers, key=lambda found: found["seconds"])
    ratio = peer["seconds"] / own["seconds"]
    same = (
        "-"
        if job.tolerance is None
        else "yes"
        if agrees(own["answer"], peer["answer"], job.tolerance)
        else "NO"
    )
    return [
        job.name,
        peer["side"],
        milliseconds(peer),
        time,
        f"{ratio:.1f}x",
        f"{job.target:g}x" + (", missed" if ratio < job.target else ""),
        f"{peer['seconds'] / narrow['seconds']:.1f}x",
        threads,
        f"{own['megabytes']:.0f} / {peer['megabytes']:.0f}",
        same,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", type=Path, help="the folder for the peers' environments")
    parser.add_argument("--wide", action="store_true", help="other sizes, signals and functions")
    parser.add_argument("--only", default="", help="just the jobs whose name has this text")
    given = parser.parse_args()
    print(
        "| Work | Fastest peer | Its ms | Our ms | Ratio | Target "
        "| With AVX2 | Gain from threads | Peak MB, ours / its | Agree |"
    )
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as folder:
        for job in WIDE if given.wide else HEADLINE:
            if given.only.lower() in job.name.lower():
                print(f"| {' | '.join(row(job, given.target, Path(folder)))} |", flush=True)


if __name__ == "__main__":
    main()
