"""Runs the analysis that a command line names, and delivers its result."""

import difflib
import os
import re
import shlex
import sys
from collections.abc import Callable

from textcomp.commands.arguments import Parser, command_parser, top_parser
from textcomp.commands.parsing import parse
from textcomp.console import signals
from textcomp.console.output import deliver
from textcomp.console.progress import terminal_progress
from textcomp.errors import UsageError, some, unknown
from textcomp.export.exporter import ExportContext
from textcomp.export.options import OutputOptions
from textcomp.extend.registry import Registry
from textcomp.extend.signature import Analysis, parameters, take_group
from textcomp.results import Result
from textcomp.safety.ledger import note_read, recording
from textcomp.safety.transaction import transaction
from textcomp.session import Session, setting_names
from textcomp.store.engine.connection import explained


def dispatch(words: list[str]) -> str | None:
    """Return why a gate failed, if one did."""
    early = Parser(prog="textcomp", add_help=False)
    early.add_argument("--plugin", action="append", default=[])
    found, rest = early.parse_known_args(words)
    registry = Registry(found.plugin)
    if not rest or rest[0].startswith("-"):
        _about(registry, rest)
        return None
    if not registry.has("analysis", rest[0]):
        raise _unknown_command(rest[0], {each.name: each for each in registry.all("analysis")})
    analysis = registry.get("analysis", rest[0])
    parser = command_parser(analysis)
    given = parse(parser, rest[1:], registry)
    output = take_group(OutputOptions, given)
    declared = parameters(analysis.function)
    shown = {
        p.name: p.default for p in declared if not p.is_group and p.kind is not Session
    } | given
    names = (set(setting_names()) & set(given)) - {parameter.name for parameter in declared}
    settings = {name: given.pop(name) for name in names}
    settings |= {"progress": terminal_progress, "converse": _converse}
    session = Session(registry, is_preview=output == OutputOptions(), **settings)
    if threads := session.resources.threads:  # for scipy's own BLAS, which loads later
        os.environ["OPENBLAS_NUM_THREADS"] = str(threads)
    plugins = [word for file in found.plugin for word in ("--plugin", file)]
    context = ExportContext(session.runtime, shlex.join(["textcomp", *rest, *plugins]), shown)
    signals.unwind()
    with recording(), explained(), transaction() as pending:
        output.check(registry)
        result = session.run(analysis.name, **given)
        try:
            deliver(result, output, context)
            sys.stdout.flush()
        except BrokenPipeError:
            if not pending.writes:  # `| head` is no reason to undo them
                raise
        signals.hold_off()
    return result.failure


def _unknown_command(name: str, commands: dict[str, Analysis]) -> UsageError:
    """A term of the field, such as pca, leads to the commands whose help has it."""
    has_term = re.compile(rf"\b{re.escape(name)}\b", re.IGNORECASE).search
    found = [each for each in sorted(commands) if has_term(commands[each].summary)]
    if found and not difflib.get_close_matches(name, commands, cutoff=0.8):
        return UsageError(f"unknown command '{name}'. For that, see {some(found)}.")
    return UsageError(str(unknown("command", name, sorted(commands))))


def _converse(answer: Callable[[str], Result], words: list[str]) -> Result:
    """Prompt for queries, or take one from standard input if that is not a terminal."""
    if not sys.stdin.isatty():
        note_read("/dev/stdin")
        return answer(sys.stdin.read())
    from textcomp.console.prompt import prompt

    def committed(query: str) -> Result:
        signals.received.clear()  # Ctrl-C stops one query, not the prompt
        with transaction(alone=True):
            return answer(query)

    prompt(committed, words)
    signals.received.clear()
    return Result({})


def _about(registry: Registry, words: list[str]) -> None:
    asked = top_parser(registry).parse_args(words)
    if asked.version:
        from importlib.metadata import version

        print("textcomp", version("textcomp"))
    elif asked.completion:
        import shtab

        print(shtab.complete(top_parser(registry, in_full=True), asked.completion))
    else:
        top_parser(registry).print_help()
    sys.stdout.flush()
