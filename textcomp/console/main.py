"""The `textcomp` command: runs one analysis and turns its outcome into an exit status."""

import gc
import os
import shlex
import sys
from collections.abc import Callable
from typing import NoReturn

from textcomp.console.arguments import Parser, command_parser, parse, top_parser
from textcomp.console.output import OutputOptions, deliver
from textcomp.console.progress import terminal_progress
from textcomp.errors import TextcompError, UsageError, unknown
from textcomp.export.exporter import ExportContext
from textcomp.extend.registry import Registry
from textcomp.extend.signature import parameters, take_group
from textcomp.results import Result
from textcomp.safety.ledger import recording
from textcomp.session import Session, setting_names
from textcomp.store.connection import explained
from textcomp.tables.cells import printable

INTERRUPTED, CLOSED_PIPE = 130, 141  # as shells report SIGINT and SIGPIPE


def run() -> NoReturn:
    gc.set_threshold(200_000)  # imports make many objects and hardly any garbage
    try:
        status = main(sys.argv[1:])
    except Exception as error:
        if os.environ.get("TEXTCOMP_DEBUG"):
            raise
        cause = f"{type(error).__name__}: {error}"
        status = _complain(f"internal error ({cause}). Set TEXTCOMP_DEBUG=1 for the traceback.", 1)
    gc.freeze()  # so that leaving does not sweep them all
    if status == CLOSED_PIPE:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


def main(words: list[str]) -> int:
    """Run a command line and return its exit status."""
    try:
        status = _dispatch(words)
        sys.stdout.flush()
    except SystemExit as stop:  # after --help
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return _complain("interrupted.", INTERRUPTED)
    except BrokenPipeError:
        return CLOSED_PIPE
    except TextcompError as error:
        return _complain(str(error), 2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        return _complain("out of memory. Use fewer texts, or fewer features with --top.", 1)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return _complain(f"{place}{error.strerror or error}. Check the path and the disk.", 1)
    return status


def _dispatch(words: list[str]) -> int:
    early = Parser(prog="textcomp", add_help=False)
    early.add_argument("--plugin", action="append", default=[])
    found, rest = early.parse_known_args(words)
    registry = Registry(found.plugin)
    if not rest or rest[0].startswith("-"):
        return _about(registry, rest)
    commands = {analysis.name: analysis for analysis in registry.all("analysis")}
    if rest[0] not in commands:
        raise UsageError(str(unknown("command", rest[0], sorted(commands))))
    analysis = commands[rest[0]]
    parser = command_parser(analysis)
    given = parse(parser, rest[1:])
    output = take_group(OutputOptions, given)
    declared = parameters(analysis.function)
    shown = {
        p.name: p.default for p in declared if not p.is_group and p.kind is not Session
    } | given
    names = (set(setting_names()) & set(given)) - {parameter.name for parameter in declared}
    settings = {name: given.pop(name) for name in names}
    session = Session(registry, progress=terminal_progress, converse=_converse, **settings)
    if threads := session.resources.threads:  # for scipy's own BLAS, which loads later
        os.environ["OPENBLAS_NUM_THREADS"] = str(threads)
    plugins = [word for file in found.plugin for word in ("--plugin", file)]
    context = ExportContext(session.runtime, shlex.join(["textcomp", *rest, *plugins]), shown)
    with recording(), explained():
        output.check(registry)
        result = session.run(analysis.name, **given)
        deliver(result, output, context)
    return _complain(result.failure, 1) if result.failure else 0


def _converse(answer: Callable[[str], Result], words: list[str]) -> Result:
    """Prompt for queries, or take one from standard input if that is not a terminal."""
    if not sys.stdin.isatty():
        return answer(sys.stdin.read())
    from textcomp.console.prompt import prompt

    prompt(answer, words)
    return Result({})


def _about(registry: Registry, words: list[str]) -> int:
    asked = top_parser(registry).parse_args(words)
    if asked.version:
        from importlib.metadata import version

        print("textcomp", version("textcomp"))
    elif asked.completion:
        import shtab

        print(shtab.complete(top_parser(registry, in_full=True), asked.completion))
    else:
        top_parser(registry).print_help()
    return 0


def _complain(message: str, status: int) -> int:
    print(f"textcomp: {printable(' '.join(message.splitlines()))}", file=sys.stderr)
    return status
