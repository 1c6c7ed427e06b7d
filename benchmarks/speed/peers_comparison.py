"""The comparing jobs with scikit-learn. Each function returns the step that is timed."""

import json
from pathlib import Path

from peers import WORD


def classify(source):
    """A linear SVM on sublinear tf-idf: cross-validated by work, then fitted on everything."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.model_selection import GroupKFold, cross_val_predict
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    def step():
        rows = [json.loads(line) for line in Path(source).read_text().splitlines()]
        texts, labels, works = ([row[key] for row in rows] for key in ("text", "label", "work"))
        vectors = TfidfVectorizer(token_pattern=WORD, ngram_range=(1, 2), sublinear_tf=True)
        pipeline = make_pipeline(vectors, LinearSVC())
        cross_val_predict(pipeline, texts, labels, groups=works, cv=GroupKFold(5))
        pipeline.fit(texts, labels)

    return step
