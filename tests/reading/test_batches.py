import json

from hypothesis import given
from hypothesis import strategies as st

from textcomp.reading import DocumentBatch
from textcomp.reading.documents import read_parts

VALUES = [st.text(), st.integers(), st.floats(allow_infinity=False), st.booleans()]
COLUMNS = st.one_of(
    st.lists(st.none() | kind, min_size=3, max_size=3) for kind in [*VALUES, st.one_of(VALUES)]
)


@given(st.dictionaries(st.text(), COLUMNS, max_size=3))
def test_metadata_as_json_is_that_of_the_documents(metadata):
    batch = DocumentBatch(list("abc"), list("xyz"), [None] * 3, metadata)
    parsed = [row and json.loads(row) for row in batch.metadata_json()]
    assert parsed == [document.metadata for document in batch.documents()]


def test_rows_of_one_shape_come_in_batches_and_read_as_others_do(reading, file):
    lines = [json.dumps({"text": f"t {n}", "meta": {"n": n * 10**30}}) for n in range(3)]
    [source] = reading.inputs(path := file("t.jsonl", "\n".join(lines) + "\n"))
    [batch] = read_parts(source, reading.registry)
    assert (batch.names, batch.record(1)) == (["t/1", "t/2", "t/3"], lines[1])
    file("t.jsonl", "\n".join([*lines, '{"text": "odd"}']))
    assert reading.documents(path)[:3] == list(batch.documents())
    assert reading.documents(path)[1].record == lines[1]
