"""On a cluster of two worker processes on loopback."""

import os
import signal

import ntsa_rs as nt
import ntsa_rs.dask
import numpy as np
import pytest
import zarr
from distributed import Client, LocalCluster, as_completed, futures_of

DATA = np.column_stack([nt.generate("ikeda", 600, seed=seed, noise=0.1) for seed in range(150)])
DATA[:, 7] = 1.0
DATA[::11, 9] = np.nan


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.mark.parametrize("chunks", [None, (40, 64)])
def test_zarr_holds_the_local_result(client, tmp_path, chunks):
    dims = 2 + np.arange(150) % 3
    lazy = ntsa_rs.dask.xmap(DATA, dim=dims, lag=1, chunks=chunks)
    assert lazy.numblocks == ((4, 3) if chunks else (5, 1))
    lazy.to_zarr(str(tmp_path / "rho.zarr"))
    np.testing.assert_array_equal(
        zarr.open(str(tmp_path / "rho.zarr"))[:], nt.xmap(DATA, dim=dims, lag=1).rho
    )


def test_a_killed_worker_changes_nothing(client):
    workers = client.run(os.getpid)
    running = client.persist(ntsa_rs.dask.xmap(DATA, chunks=(3, 150)))
    futures = futures_of(running)
    next(as_completed(futures))
    assert not all(future.done() for future in futures)
    os.kill(next(iter(workers.values())), signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
    np.testing.assert_array_equal(running.compute(), nt.xmap(DATA).rho)


def test_analyze_maps_over_columns(client):
    found = ntsa_rs.dask.analyze(DATA[:, 4:9], chunk=2).compute()
    assert isinstance(found[3], ValueError) and len(found) == 5
    assert found[4].summary == nt.analyze(DATA[:, 8]).summary


def test_bad_settings_are_refused_at_once():
    with pytest.raises(ValueError, match="lag"):
        ntsa_rs.dask.xmap(DATA, lag=0)
