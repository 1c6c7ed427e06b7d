"""Finds each reference utterance in the output of one or more recognisers."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import Any, Literal

from textcomp.errors import TextcompError, UsageError, some, unknown
from textcomp.reading.columns import as_text, find_column
from textcomp.reading.groups import group_names
from textcomp.reading.inputs import stem
from textcomp.reading.metadata import metadata_table
from textcomp.reading.options import ReadOptions
from textcomp.records import Notes, Segment
from textcomp.runtime import Runtime
from textcomp.scoring.ids import is_key_name, key_columns, matching_ids
from textcomp.scoring.nist import plain_words
from textcomp.scoring.segments import by_segment
from textcomp.scoring.transcripts import CTM, INDEX, STM, TRN, Transcript, read_transcript
from textcomp.text.marks import without_marks

# How plain files hold utterances: as an id and words on each line, one a line, or one in all.
Layout = Literal["ids", "lines", "prose"]
MANY_LINES = 30  # that hardly all start with different words, each heard right
_SPEAKER = re.compile(r"[^-_]+(?=[-_])")


@dataclass(frozen=True)
class Paired:
    """The reference's utterances as written, and each system's in the same order.

    `metadata` has columns of values by id. `segments` has those of some rows, for each system and,
    under None, for the reference. `is_segmented` says that each utterance is a line of an stm file.
    """

    name: str
    ids: list[str]
    reference: list[str]
    hypotheses: dict[str, list[str]]
    metadata: dict[str, dict[str, Any]]
    is_nist: bool
    segments: dict[str | None, dict[int, list[Segment]]]
    is_segmented: bool

    @cached_property
    def recordings(self) -> list[str]:
        known = self.metadata.get("recording", {})
        return [as_text(known.get(id_, id_)) for id_ in self.ids]

    def plain(self) -> "Paired":
        """The same without marks for noises, and with the first choice of each alternation."""
        tidy = plain_words if self.is_nist else without_marks
        systems = {name: list(map(tidy, texts)) for name, texts in self.hypotheses.items()}
        return replace(self, reference=list(map(tidy, self.reference)), hypotheses=systems)

    def column(self, name: str) -> list[str]:
        """A metadata column. Without a column `speaker`, it is each id up to its first - or _."""
        known = list(self.metadata)
        if (place := find_column(known, name)) is not None:
            values = [
                as_text(own).strip() for own in map(self.metadata[known[place]].get, self.ids)
            ]
            return list(map(group_names(name, set(values)).__getitem__, values))
        if name.lower() != "speaker":
            raise unknown("column", name, dict.fromkeys(["speaker", *known]))
        return [found[0] if (found := _SPEAKER.match(id_)) else "(no speaker)" for id_ in self.ids]


def pair_transcripts(
    reference: Any,
    hypotheses: Sequence[Any] | Mapping[str, Any],
    runtime: Runtime,
    options: ReadOptions,
    layout: Layout | None = None,
    hypothesis_column: str | None = None,
) -> Paired:
    """Pair utterances by id, by time or by line. One that a system lacks is empty there.

    Each transcript is a path, a dictionary from id to text, a list of texts or a data frame.
    `layout` is "ids", "lines" or "prose" for plain files, and is judged if None. Without
    hypotheses, the reference is a table that holds them too.
    """
    is_alone = not len(hypotheses)
    named = hypotheses if isinstance(hypotheses, Mapping) else _by_name(hypotheses or [reference])
    said = read_transcript(reference, runtime, options)
    own = replace(options, text_column=hypothesis_column or options.text_column)
    heard = [read_transcript(each, runtime, own, is_hypothesis=True) for each in named.values()]
    if is_alone and (not heard or heard[0].column in (None, said.column)):
        raise UsageError(
            "give what a system heard as well: a second file, or a column with --hyp-column."
        )
    if not any(map(str.strip, said.lines or said.texts.values())):
        raise TextcompError("the reference has no words. Give what was said.", file=said.file)
    said, *heard = _with_ids(_with_keys([said, *heard], runtime.notes), layout, runtime.notes)
    said, heard = by_segment(said, heard)
    orders = [_in_order(said, each, runtime.notes) for each in heard]
    texts = [list(map(h.texts.get, ids, repeat(""))) for h, ids in zip(heard, orders, strict=True)]
    segments = map(Transcript.segments_by_row, [said, *heard], [list(said.texts), *orders])
    return Paired(
        stem(Path(said.file).name),
        list(said.texts),
        list(said.texts.values()),
        dict(zip(named, texts, strict=True)),
        _metadata(said, options),
        said.format in (TRN, STM, CTM),
        dict(zip([None, *named], segments, strict=True)),
        said.format == STM and not said.timed,
    )


def _by_name(hypotheses: Sequence[Any]) -> dict[str, Any]:
    """Systems are named by the part of their paths that tells them apart."""
    paths = [Path(each) for each in hypotheses if isinstance(each, str | os.PathLike)]
    choices: list[Iterable[str]] = [
        (stem(path.absolute().name) for path in paths),
        (path.absolute().parent.name for path in paths),
        (path.name for path in paths),
        map(str, paths),
        (f"system{number + 1}" for number in range(len(hypotheses))),
    ]
    names = next(names for names in map(dict.fromkeys, choices) if len(names) == len(hypotheses))
    return dict(zip(names, hypotheses, strict=True))


def _with_keys(every: list[Transcript], notes: Notes) -> list[Transcript]:
    """Give tables without a column `id` the values of their key, if they have one in common."""
    if not any(each.is_numbered for each in every):
        return every
    said, *others = keys = [_keys(each) for each in every]
    for name, ids in said.items():
        found = [_matching_key(name, ids, own) for own in others]
        if None not in found:
            break
    else:
        # Keys that share no value are refused later. Tables without any are paired by row.
        first, *found = (next((k for k in own if not k or is_key_name(k)), None) for own in keys)
        if first is None or None in found:
            return every
        name = first
    if name not in ("", INDEX):
        notes.add(f"Utterances are paired by the column '{name}'.")
    return [
        each.renamed(own[key]) if key else each
        for each, own, key in zip(every, keys, [name, *found], strict=True)
    ]


def _keys(transcript: Transcript) -> dict[str, list[str]]:
    """The ids that each possible key gives. Those that a transcript has anyway are under ""."""
    if transcript.is_numbered:
        return key_columns(transcript.metadata, len(transcript.texts))
    if transcript.lines is None:
        return {"": list(transcript.texts)}
    return {"": list(transcript.first_fields())} if transcript.starts_with_ids() else {}


def _matching_key(name: str, ids: list[str], others: dict[str, list[str]]) -> str | None:
    """A column of no usual name is a key if it matches in nine rows of ten."""
    for other, own in others.items():
        shared = len(matching_ids(ids, own))
        if all(not each or is_key_name(each) for each in (name, other)):
            if shared:
                return other
        elif shared >= 0.9 * min(len(ids), len(own)) > 0 and (
            name == other or not all(map(str.isdecimal, own))
        ):
            return other
    return None


def _with_ids(every: list[Transcript], layout: Layout | None, notes: Notes) -> list[Transcript]:
    """Turn the lines of plain files into utterances."""
    if layout is None:
        # What starts the lines of a reference without ids is a word in the other files too.
        words = set() if every[0].starts_with_ids() else set(every[0].first_fields())
        every = [
            each.by_first_field()
            if each.starts_with_ids() and not (words and words.intersection(each.first_fields()))
            else each
            for each in every
        ]
        layout = _layout(every)
    if layout == "lines":
        if any(each.lines and (each.format or each.is_numbered) for each in every):
            notes.add("Utterances without ids are paired line by line.")
        return _by_line(every)
    return [_whole(each) if layout == "prose" else each.by_first_field() for each in every]


def _layout(every: list[Transcript]) -> Layout:
    """The layout of plain files whose lines start with words."""
    if any(each.is_numbered for each in every):
        return "lines"
    plain = [each for each in every if each.lines]
    firsts = [list(each.first_fields()) for each in plain]
    if not plain or (others := [each for each in every if each.lines is None]):
        if not plain or not others[0].texts.keys().isdisjoint(firsts[0]):
            return "ids"
        return "prose" if all(len(each.texts) == 1 for each in others) else "lines"
    # Ids that look like words show when there are many, or when their order differs.
    ids = set(firsts[0])
    is_reordered = any(own != firsts[0] and set(own) == ids for own in firsts)
    are_shared = len(ids) == len(firsts[0]) and all(map(ids.issuperset, firsts))
    has_ids = plain[0].format and are_shared and (is_reordered or len(ids) >= MANY_LINES)
    return "ids" if has_ids else "lines"


def _by_line(every: list[Transcript]) -> list[Transcript]:
    """Give the lines of plain files the ids of the first file that has some, or else numbers."""
    longest = max(every, key=Transcript.fewest_utterances)
    count = longest.fewest_utterances()
    for each in every:
        if (own := len(each.texts if each.lines is None else each.lines)) < count > 1:
            raise TextcompError(
                f"it has {own:,} utterance{'s' * (own != 1)} and {longest.file} has {count:,}, so "
                "they cannot be paired line by line. Start each line with an id, or give --prose "
                "to score each file as one utterance.",
                file=each.file,
            )
    numbers = [str(number + 1) for number in range(count)]
    ids = next((list(each.texts) for each in every if each.lines is None), numbers)
    return [each if each.lines is None else each.renamed(ids) for each in every]


def _whole(transcript: Transcript) -> Transcript:
    if transcript.lines is None:
        return transcript
    texts = {stem(Path(transcript.file).name): " ".join(transcript.lines)}
    return replace(transcript, texts=texts, lines=None, format=None)


def _in_order(said: Transcript, heard: Transcript, notes: Notes) -> list[str]:
    """The system's id for each utterance of the reference, or "" if it has none."""
    if (ids := list(said.texts)) == list(heard.texts) or said.texts.keys() == heard.texts.keys():
        return ids
    if len(said.texts) == len(heard.texts) == 1 and any(map(_is_named_by_file, (said, heard))):
        return list(heard.texts)
    matches = matching_ids(said.texts, heard.texts)
    if not matches and any(heard.texts.values()):
        raise TextcompError(
            f"none of its ids ({some(heard.texts, 3)}) is in {said.file} ({some(said.texts, 3)}). "
            "Give each utterance the same id in both.",
            file=heard.file,
        )
    if missing := [id_ for id_ in said.texts if id_ not in matches]:
        notes.add(
            f"{heard.file} lacks {len(missing):,} of the {len(said.texts):,} utterances, which "
            f"count as deleted: {some(missing, 5)}."
        )
    if strays := sorted(heard.texts.keys() - set(matches.values())):
        notes.add(f"Left out of {heard.file}, since they have no reference: {some(strays, 5)}.")
    return [matches.get(id_, "") for id_ in said.texts]


def _is_named_by_file(transcript: Transcript) -> bool:
    return stem(Path(transcript.file).name) in transcript.texts


def _metadata(said: Transcript, options: ReadOptions) -> dict[str, dict[str, Any]]:
    """What the reference says, with --label-pattern and the rows of --metadata."""
    metadata, joined = defaultdict(dict, said.metadata), 0
    if pattern := options.label_pattern:
        matches = ((id_, re.search(pattern, id_)) for id_ in said.texts)
        metadata["label"] = {id_: found[min(found.re.groups, 1)] for id_, found in matches if found}
    recordings, speakers = (said.metadata.get(column, {}) for column in ("recording", "speaker"))
    for id_ in said.texts if (table := metadata_table(options)) else ():
        speaker = str(speakers.get(id_) or re.split("[-_]", id_)[0])
        if table and (row := table.row(id_, recordings.get(id_, id_), speaker)):
            joined += 1
            for column, value in row.items():
                metadata[column][id_] = value
    if table and not joined:
        raise TextcompError(
            f"the column '{table.key}' has none of the utterances' ids ({some(said.texts, 3)}) or "
            "speakers. Name the right one with --name-column.",
            file=options.metadata,
        )
    return dict(metadata)
