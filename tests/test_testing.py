"""The contract checks pass the built-in measures, and catch the mistakes they are meant to."""

import numpy as np
import pytest

import textcomp
from textcomp import Document, Measure, Reader
from textcomp.testing import check_measure, check_reader


@pytest.mark.parametrize("name", ["euclidean", "cosine", "manhattan", "morisita", "burrows"])
def test_built_in_measures_pass(name):
    check_measure(textcomp.Session().registry.get("measure", name))


@pytest.mark.parametrize(
    ("form", "complaint"),
    [
        ({"between": lambda p, q: (p * np.log(p / q)).sum(axis=-1)}, "finite"),
        ({"between": lambda p, q: (p * q).sum(axis=-1)}, "identical"),
        ({"between": lambda p, q: (p - q).max(axis=-1)}, "from b to a"),
        ({"between": lambda p, q: abs((p - q).cumsum(axis=-1)).max(axis=-1)}, "order"),
        ({"between": lambda p, q: ((p - q) ** 4).sum(axis=-1)}, "triangle"),
        ({"between": lambda p, q: abs(p - q).max()}, "'faulty'.*`between`.*shape"),
        ({"between": lambda p, q: 1 / 0}, "'faulty'.*ZeroDivisionError"),
        ({"term": lambda p, q: 1 / 0}, "'faulty'.*ZeroDivisionError"),
        ({"finish": lambda sums: "far"}, "'faulty'.*`finish`"),
        ({"vectors": lambda counts: counts}, "'faulty'.*`vectors`"),
        ({"term": lambda p, q: 1 + abs(p - q)}, r"term\(0, 0\)"),
    ],
)
def test_a_faulty_measure_is_named(form, complaint):
    with pytest.raises(AssertionError, match=complaint):
        check_measure(Measure("faulty", "", **form), triangle=True)


@pytest.mark.parametrize(
    ("read", "complaint"),
    [
        (lambda source: [], "give a document"),
        (lambda source: ["text"], "must yield a Document"),
        (lambda source: [Document("a", source.path.read_text())], "must read the same"),
        (lambda source: [Document(*source.text().split())], "damaged"),
    ],
)
def test_a_faulty_reader_is_named(write, read, complaint):
    sample = write({"a.pair": "name text\n"}) / "a.pair"
    with pytest.raises(AssertionError, match=complaint):
        check_reader(Reader("pair", "", read=read, extensions=[".pair"]), sample)
