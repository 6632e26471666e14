"""The three set classes of unigrams and bigrams: shared, only in the announcement, and only in the story."""

from collections.abc import Iterator

import polars as pl

from infoflow.features.paper.documents import Documents, of_each_pair


def ngram_sets(pairs: pl.DataFrame, announcements: Documents, stories: Documents) -> Iterator[tuple[str, pl.LazyFrame]]:
    """Twelve families, by name."""
    for name, theirs, ours in (
        ("text", announcements.text, stories.text),
        ("title", announcements.title, stories.title),
    ):
        yield from _classes(pairs, f"{name}_1g", theirs.unigrams, ours.unigrams, ["term"])
        yield from _classes(pairs, f"{name}_2g", theirs.bigrams, ours.bigrams, ["term", "following"])


def _classes(
    pairs: pl.DataFrame, name: str, announced: pl.DataFrame, reported: pl.DataFrame, gram: list[str]
) -> Iterator[tuple[str, pl.LazyFrame]]:
    in_story = of_each_pair(pairs, "story", reported)
    shared = in_story.join(announced.lazy(), left_on=["announcement", *gram], right_on=["document", *gram])
    classes = {
        "shared": shared,
        "announcement": of_each_pair(pairs, "announcement", announced).join(shared, on=["pair", *gram], how="anti"),
        "story": in_story.join(shared, on=["pair", *gram], how="anti"),
    }
    for kind, grams in classes.items():
        yield f"{kind}_{name}", grams.select("pair", value=pl.concat_str(pl.col(gram).cast(pl.String), separator=" "))
