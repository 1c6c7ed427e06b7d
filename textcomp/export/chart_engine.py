"""Calls vl-convert, whose JavaScript engine ends the process if it cannot reserve its memory."""

import pickle
import subprocess
import sys
from typing import Any

from textcomp.errors import TextcompError

_IN_CHILD = """
import pickle, sys, vl_convert
for name, arguments, keywords in pickle.load(sys.stdin.buffer):
    answer = getattr(vl_convert, name)(*arguments, **keywords)
pickle.dump(answer, sys.stdout.buffer)
"""

Call = tuple[str, tuple[Any, ...], dict[str, Any]]


class NoEngineError(TextcompError):
    """Charts cannot be drawn here."""


def convert(*calls: Call) -> Any:
    """The answer of the last call. Under a limit on virtual memory, a child process makes them."""
    if not _is_limited():
        import vl_convert

        return [getattr(vl_convert, name)(*given, **named) for name, given, named in calls][-1]
    child = [sys.executable, "-P", "-c", _IN_CHILD]
    done = subprocess.run(child, input=pickle.dumps(calls), capture_output=True, check=False)
    if done.returncode:
        raise NoEngineError(
            "charts cannot be drawn under this limit on virtual memory (ulimit -v), since their "
            "engine reserves far more than it uses. Draw them where there is no such limit."
        )
    return pickle.loads(done.stdout)


def check_engine() -> None:
    """Refuse now what would fail after the work is done."""
    if _is_limited():
        convert(("javascript_bundle", (), {}))


def _is_limited() -> bool:
    if sys.platform == "win32":
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY
