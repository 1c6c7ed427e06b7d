"""`plugins`."""

import textcomp


def plugins(session: textcomp.Session) -> textcomp.Result:
    """List the installed readers, features, measures, commands and other plugins.

    Example:
        textcomp plugins --plugin examples/word_lengths.py
    """
    registry = session.registry
    rows = sorted(
        (kind, name, origin, registry.get(kind, name).summary)
        for (kind, name), origin in registry.origins.items()
    )
    table = textcomp.Table.from_rows(["kind", "name", "origin", "summary"], rows, preview=len(rows))
    return textcomp.Result({"plugins": table})


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("plugins", plugins))
