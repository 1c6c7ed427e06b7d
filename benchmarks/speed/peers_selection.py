"""DSIR, and a Dask cluster whose processes' CPU time can be read."""

import resource
import subprocess
import tempfile
from contextlib import contextmanager

WORDS_PER_RECORD = 10


def dsir(target, pool, tokens):
    """Fits, scores and resamples, on every core. Its filter for short examples is off."""
    from data_selection import HashedNgramDSIR

    def step():
        with tempfile.TemporaryDirectory() as folder:
            chooser = HashedNgramDSIR([pool], [target], f"{folder}/cache", min_example_length=0)
            chooser.fit_importance_estimator()
            chooser.compute_importance_weights()
            chooser.resample(f"{folder}/out", tokens // WORDS_PER_RECORD, f"{folder}/resampled")

    return step


@contextmanager
def cluster():
    """A scheduler's address on loopback, and the processes of its two workers."""
    import os

    import psutil
    from distributed import LocalCluster

    here = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, **here) as running:
        with running.get_client() as client:
            workers = list(map(psutil.Process, client.run(os.getpid).values()))
        yield running.scheduler_address, workers


def client_share(command, workers):
    """The command's part of the CPU time that it and the workers take, once they are warm."""

    def seconds():
        client = resource.getrusage(resource.RUSAGE_CHILDREN)
        return client.ru_utime + client.ru_stime, sum(sum(w.cpu_times()[:2]) for w in workers)

    for _ in range(2):
        before = seconds()
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
    here, there = (after - start for after, start in zip(seconds(), before, strict=True))
    return here / (here + there)
