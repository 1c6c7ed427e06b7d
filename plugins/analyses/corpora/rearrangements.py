"""The options that rearrange texts, which the commands that change stored ones refuse."""

from textcomp import Session, UsageError

REARRANGING = ("label_column", "label_pattern", "metadata", "group_by", "window")


def refuse_rearranging(session: Session, command: str) -> None:
    """Refuse options that show texts otherwise than stored, since a change would hit others."""
    given = vars(session.reading) | vars(session.text)
    for option in filter(given.get, REARRANGING):
        flag = "--" + option.replace("_", "-")
        raise UsageError(f"{command} works on the texts as they are stored. Leave out {flag}.")
