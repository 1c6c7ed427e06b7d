"""SegLST, the segment lists of MeetEval and CHiME: a document for each session, in time order."""

from collections.abc import Iterator
from typing import Any

from textcomp import Document, Input
from textcomp.reading.columns import as_text
from textcomp.records import Segment
from textcomp.text.marks import without_marks

from .json_files import items
from .speech import conversation, seconds


def read(source: Input) -> Iterator[Document]:
    sessions: dict[str, list[Segment]] = {}
    records = (record for block in items(source) for record in block.values)
    for number, record in enumerate(records, 1):
        try:
            times = [_time(record.get(key)) for key in ("start_time", "end_time")]
            speaker = as_text(record.get("speaker")) or None
            segment = Segment(speaker, without_marks(record["words"]), *times)
            sessions.setdefault(as_text(record["session_id"]), []).append(segment)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise source.error(
                f"segment {number} needs a session_id, its words as one string, and any times in "
                "seconds. Mend it."
            ) from error
    for name, segments in sessions.items():
        if all(segment.start is not None for segment in segments):
            segments.sort(key=lambda segment: segment.start or 0)
        yield from conversation(source, name, segments)


def recognises(source: Input) -> bool:
    has_keys = '"session_id"' in source.head and '"words"' in source.head
    is_json = source.head.lstrip().startswith(("[", "{"))
    return has_keys and is_json and '"text"' not in source.head and not source.options.text_column


def _time(value: Any) -> float | None:
    return None if value is None else seconds(str(value))
