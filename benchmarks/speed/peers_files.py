"""What people do today with a large table of texts."""

from peers import vectorise


def count(source):
    import pandas

    def step():
        is_csv = str(source).endswith(".csv")
        table = pandas.read_csv(source, na_filter=False) if is_csv else pandas.read_parquet(source)
        return [vectorise(table["text"], order).sum() for order in (1, 2, 3)][:1]

    return step
