"""`concordance`, `keywords`, `collocations`, `frequencies` and `describe` on a database."""

from collections.abc import Iterator

from inputs import Inputs
from jobs import Job
from measuring import function, terminal

PAGES = ("freedom", "in the *", ", however ,", '[word="in"] []{0,2} [word="the"]')


def words(inputs: Inputs, scale: float) -> Iterator[Job]:
    """NLTK's time includes reading the files, which it must do for each question."""
    source = inputs.files(files := max(int(100 * scale), 2), 140_000)
    database, size = inputs.database(source), f"{files * 140_000:,} stored words"

    def beside_nltk(name: str, *arguments: str) -> Job:
        peer = function("NLTK", "peers.nltk_query", source, name)
        return Job(f"`{name}`, {size}", [terminal(name, database, *arguments)], (peer,))

    yield Job(f"An empty query, {size}", [terminal("sql", database, "SELECT 1")])
    pages = [terminal("concordance", database, query, name=f"`{query}`") for query in PAGES]
    limited = "FROM concordance('in the *') LIMIT 10"
    pages.append(terminal("sql", database, limited, name="SQL, `in the *`"))
    yield Job(f"A concordance's first page, {size}", pages)
    yield beside_nltk("concordance", "house", "--format", "csv")
    yield beside_nltk("keywords", "00000,00001,00002" if files > 4 else "00000")
    yield beside_nltk("collocations", "house")
    yield beside_nltk("frequencies")
    peer = function("LexicalRichness", "peers_words.diversity", source)
    yield Job(f"`describe`, {size}", [terminal("describe", database)], (peer,))


GROUPS = {"words": words}
