"""How the processor time of `add` on Dask divides between the client and two workers.

Usage: python benchmarks/cluster.py FOLDER [options of add, such as --tag]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from distributed import LocalCluster


def cluster_seconds() -> float:
    """The processor time so far of the scheduler, which runs here, and of its workers."""
    here = psutil.Process()
    return sum(sum(each.cpu_times()[:2]) for each in (here, *here.children()))


def measure(title: str, *words: object) -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "textcomp", "add", Path(folder, "new.duckdb")]
        started, before, others = time.perf_counter(), os.times(), cluster_seconds()
        subprocess.run([*command, *map(str, words)], check=True, stdout=subprocess.DEVNULL)
        wall, after, others = time.perf_counter() - started, os.times(), cluster_seconds() - others
    client = sum(after[2:4]) - sum(before[2:4])
    share = client / (client + others)
    print(f"| {title} | {wall:.1f} s | {client:.1f} s | {others:.1f} s | {share:.0%} |", flush=True)


if __name__ == "__main__":
    print(
        "| Run | Wall time | Client | Cluster | Client's share |\n| --- | --- | --- | --- | --- |"
    )
    measure("One core", *sys.argv[1:], "--threads", 1)
    loopback = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster:
        for title in ("Two new workers", "The same workers again"):
            measure(title, *sys.argv[1:], "--scheduler", cluster.scheduler_address)
