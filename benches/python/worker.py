"""Times one side of one job in a process of its own: `worker.py JOB SIDE INPUT.npy ANSWER.npy`."""

import contextlib
import json
import resource
import sys
import time

import numpy as np
from jobs import JOBS

# Calls are repeated for this long, and at least three times unless one takes longer still.
SECONDS = 0.5
LONG = 3.0


def main(job: str, side: str, source: str, destination: str) -> None:
    work = JOBS[job].sides[side](np.load(source))
    times: list[float] = []
    while not times or sum(times) < SECONDS or (len(times) < 3 and sum(times) < LONG):
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
    with contextlib.suppress(TypeError, ValueError):
        np.save(destination, np.asarray(answer, dtype=float))
    print(
        json.dumps(
            {"seconds": min(times), "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}
        )
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
