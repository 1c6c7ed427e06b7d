"""Times every analysis beside its peers, each in its own process, and prints Markdown tables.

python benchmarks/speed                        everything, at the usual size
python benchmarks/speed fiction                the main job on the novels
python benchmarks/speed add --scale 10         ten times the text
"""

import argparse
import importlib
import os
import platform
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from inputs import Inputs
from jobs import Job
from measuring import Measured, Side, measure

HERE = Path(__file__).resolve().parent
GROUPS = {
    name: group
    for file in sorted(HERE.glob("jobs*.py"))
    for name, group in importlib.import_module(file.stem).GROUPS.items()
}
# These time their own jobs beside their own peers, and judge quality as well.
SCRIPTS = ("language_model", "selection", "grammar", "tagging", "export")
ON_REQUEST = (
    "select_billion",
    "dedupe_billion",
)
COLUMNS = ("Job", "textcomp", "Seconds", "MB", "Peer", "Seconds", "MB", "Times faster", "Answers")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("groups", nargs="*", help=" ".join([*GROUPS, *SCRIPTS]))
    parser.add_argument("--scale", type=float, default=1, help="0.1 is small, 10 is ten times")
    parser.add_argument("--seed", type=int, default=0, help="draws other inputs")
    parser.add_argument("--only", default="", help="a regular expression for the jobs' titles")
    parser.add_argument("--no-peers", action="store_true", help="for sizes that they cannot hold")
    parser.add_argument("--data", type=Path, default=HERE.parents[2] / "shared/data")
    parser.add_argument(
        "--work", type=Path, default=Path(tempfile.gettempdir(), "textcomp-benchmarks")
    )
    options = parser.parse_args()
    chosen = options.groups or [name for name in [*GROUPS, *SCRIPTS] if name not in ON_REQUEST]
    if unknown := set(chosen) - {*GROUPS, *SCRIPTS}:
        parser.error(f"unknown groups: {', '.join(unknown)}")
    if not options.data.is_dir():
        parser.error(f"the corpora are not in {options.data}. Give --data.")
    inputs = Inputs(options.data, options.work, options.seed)
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    _print_row(COLUMNS)
    _print_row(["---"] * len(COLUMNS))
    for group in (GROUPS[name] for name in chosen if name in GROUPS):
        for job in group(inputs, options.scale):
            if re.search(options.only, job.title):
                report(job._replace(peers=()) if options.no_peers else job)
    for name in (name for name in chosen if name in SCRIPTS):
        print(f"\n## {name}\n", flush=True)
        subprocess.run([sys.executable, HERE.parent / f"{name}.py"], check=True)


_peers: dict[str, Measured | None] = {}


def _measured_once(peer: Side) -> Measured | None:
    """Several jobs have the same slow peer."""
    if (key := str(peer.command)) not in _peers:
        _peers[key] = measure(peer)
    return _peers[key]


def report(job: Job) -> None:
    peers = {side.name: _measured_once(side) for side in job.peers}
    ran = {name: found for name, found in peers.items() if found}
    title, fastest = job.title, min(ran, key=lambda name: ran[name].whole, default=None)
    for side in job.ours:
        ours = measure(side)
        assert ours is not None
        beside = [""] * 5
        if fastest:
            ratio = f"{ran[fastest].seconds(ours) / ours.seconds(ours):.1f}"
            beside = [fastest, *_figures(ran[fastest], ours), ratio, _agreement(ours, peers)]
        _print_row([title, side.name, *_figures(ours, ours), *beside])
        title = ""
    for name, found in peers.items():
        if name != fastest:
            shown = _figures(found, found) if found else ["not installed", ""]
            _print_row(["", "", "", "", name, *shown, "", ""])


def _agreement(ours: Measured, peers: dict[str, Measured | None]) -> str:
    """The largest gap between our answer and a peer's, as a share of its largest value."""
    answers = [found.answer for found in peers.values() if found and found.answer is not None]
    if ours.answer is None or not answers or not (size := min(len(ours.answer), len(answers[0]))):
        return ""
    mine, theirs = (np.array(answer[:size], float) for answer in (ours.answer, answers[0]))
    gap = np.abs(mine - theirs).max() / np.abs(theirs).max()
    return "equal" if gap < 1e-9 else f"within {gap:.0e}"


def _figures(found: Measured, like: Measured) -> list[str]:
    seconds = found.seconds(like)
    return [f"{seconds:.{2 if seconds < 10 else 1}f}", f"{found.megabytes:,.0f}"]


def _print_row(cells) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
