"""Builds the paper's features from plain texts, through the real sentence splitter."""

from datetime import UTC, datetime, timedelta

import polars as pl

from infoflow.features.paper.build import build_features
from infoflow.features.paper.families import FAMILIES
from infoflow.text.sentences import split_sentences


def _sentences(documents):
    """A document is its body, or a dict of its parts."""
    rows = [
        (id, part, text)
        for id, document in documents.items()
        for part, text in (document if isinstance(document, dict) else {"body": document}).items()
    ]
    schema = dict.fromkeys(("document_id", "part", "text"), pl.String)
    return split_sentences(pl.DataFrame(rows, schema=schema, orient="row")).lazy()


def build(announcements, stories, lags=None, at="2006-02-15T10:00:00+11:00", zone="Australia/Sydney"):
    """Pairs every announcement with every story. `lags` gives a story's lag in seconds."""
    released = datetime.fromisoformat(at).astimezone(UTC)
    pairs = [
        {"announcement_id": announcement, "story_id": story, "lag_seconds": lag}
        | {"released_at": released, "published_at": released + timedelta(seconds=lag)}
        for announcement in announcements
        for story, lag in (dict.fromkeys(stories, 60) | (lags or {})).items()
    ]
    return build_features(pl.DataFrame(pairs), _sentences(announcements), _sentences(stories), zone, FAMILIES)


def by_pair(features, matrix=None):
    """For each pair's ids, the set of values in each family."""
    matrix = matrix or features.unfitted
    found = {}
    for ids, cells in zip(
        features.pairs.select("announcement_id", "story_id").rows(), matrix.cells.toarray(), strict=True
    ):
        assert set(cells) <= {0, 1}
        found[ids] = {family: set() for family in FAMILIES}
        for family, value in matrix.names.filter(cells > 0).rows():
            found[ids][family].add(value)
    return found


def one_pair(announcement, story, **options):
    return by_pair(build({"a": announcement}, {"s": story}, **options))["a", "s"]
