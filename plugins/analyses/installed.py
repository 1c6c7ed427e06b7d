"""`plugins`."""

import textcomp


def plugins(session: textcomp.Session) -> textcomp.Result:
    """List the installed readers, features, measures, commands and other plugins.

    Example:
        textcomp plugins --plugin examples/word_lengths.py
    """
    registry = session.registry
    rows = sorted(
        (kind, each.name, registry.origin(kind, each.name), each.summary)
        for kind in registry.kinds
        for each in registry.all(kind)
    )
    table = textcomp.Table.from_rows(["kind", "name", "origin", "summary"], rows, preview=len(rows))
    return textcomp.Result({"plugins": table})


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("plugins", plugins))
