"""Linear models of the words around a numeral. scikit-learn fits them, and Polars applies the weights."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from infoflow.claims import starter
from infoflow.claims.cues import read_cues
from infoflow.claims.passages import sides
from infoflow.text.tokens import words_and_marks

FEATURE = ["family", "term"]
CLAIM_C = 0.5
CATEGORY_C = 0.1
MIN_OCCURRENCES = 2
BATCH_NUMERALS = 10_000
# The strength of a word in each bag. Distant words say less.
NEAR, FAR, LEAD = 0.7, 0.4, 0.2


def _tokens(side: str) -> pl.Expr:
    """Chinese goes by characters. Every year is one word, and so is every other number."""
    text = (
        pl.col(side).str.replace_all(r"\p{Han}", " $0 ").str.replace_all(r"(?-u:\b)(?:19|20)[0-9]{2}(?-u:\b)", "YYYY")
    )
    return words_and_marks(text.str.replace_all("[0-9]+(?:[.,][0-9]+)*", " 0 "))


def _word(step: int) -> pl.Expr:
    """Counted from the numeral: -1 is the word before it, and 1 the word after."""
    side, index = ("before", step) if step < 0 else ("after", step - 1)
    return pl.col(side).list.get(index, null_on_oob=True).fill_null("")


def _phrases() -> dict[str, pl.Expr]:
    """Features of which a numeral has exactly one each."""
    numeral, unit, kind = pl.col("numeral"), pl.col("unit"), pl.col("starter_category")
    tense = pl.concat_str(pl.col("^.*_nearest$").cast(pl.Int8), pl.col("forecast_before").cast(pl.Int8))
    steps = [
        (-1,),
        (-2,),
        (-3,),
        (-4,),
        (1,),
        (2,),
        (3,),
        (-2, -1),
        (-3, -2),
        (-3, -2, -1),
        (1, 2),
        (2, 3),
        (-1, 1),
        (-2, 1),
    ]
    phrases = {",".join(map(str, each)): [_word(step) for step in each] for each in steps} | {
        "numeral": [numeral],
        "shape": [numeral.str.replace_all(r"\d", "0")],
        "unit": [unit],
        "category": [kind],
        "tense": [tense],
        "tense,category": [tense, kind],
        "tense,lead": [tense, pl.col("forecast_in_lead")],
        "unit,-1": [unit, _word(-1)],
        "unit,-2": [unit, _word(-2)],
        "unit,-3": [unit, _word(-3)],
        "unit,2": [unit, _word(2)],
    }
    return {name: pl.concat_str(parts, separator=" ") for name, parts in phrases.items()}


def features(numerals: pl.DataFrame) -> pl.DataFrame:
    """One row for each feature that a numeral has: `row`, `family`, `term` and `value`.

    Stored models know their features by name, so a feature whose meaning changes needs a new name.
    """
    wording = sides(numerals)
    cues = read_cues(wording)
    tokens = (
        wording.hstack(cues)
        .with_columns(*map(_tokens, ("lead", "before", "after")), starter_category=starter.categorise())
        .with_row_index("row")
    )
    before, after, term = pl.col("before"), pl.col("after"), pl.col("term")
    bags = {
        "near before": (before.list.tail(8), NEAR),
        "near after": (after.list.head(6), NEAR),
        "before": (before, FAR),
        "after": (after, FAR),
        "lead": (pl.col("lead"), LEAD),
    }
    families = [
        tokens.select("row", family=pl.lit(name), term=words, value=pl.lit(strength)).explode("term").drop_nulls()
        for name, (words, strength) in bags.items()
    ]
    families = [family.unique(["row", "term"], maintain_order=True) for family in families]
    phrases = tokens.select("row", **_phrases(), bias=pl.lit(""))
    families.append(phrases.unpivot(index="row", variable_name="family", value_name="term").with_columns(value=1.0))
    strengths = cues.select(pl.all().cast(pl.Float64), starter=starter.log_odds().clip(-4, 4) / 2).with_row_index("row")
    cued = strengths.unpivot(index="row", variable_name="term").filter(pl.col("value") != 0)
    families.append(cued.select("row", pl.lit("cue").alias("family"), term, "value"))
    return pl.concat(families)


@dataclass
class FastModel:
    weights: pl.DataFrame  # `family`, `term`, `claim`, and a column `is CATEGORY` for each category

    @classmethod
    def fit(cls, examples: pl.DataFrame) -> Self:
        from scipy.sparse import csr_matrix
        from sklearn.linear_model import LogisticRegression
        from sklearn.svm import LinearSVC

        found = features(examples).filter(pl.len().over(FEATURE) >= MIN_OCCURRENCES)
        known = found.select(FEATURE).unique().sort(FEATURE)
        cells = found.join(known.with_row_index("column"), on=FEATURE, maintain_order="left")
        places = tuple(cells[axis].cast(pl.Int32).to_numpy() for axis in ("row", "column"))
        matrix = csr_matrix((cells["value"].to_numpy(), places), shape=(len(examples), len(known)))

        claims = examples["claim"].to_numpy()
        # Claims weigh more, by the root of their rarity: the full ratio overshoots.
        importance = np.where(claims, np.sqrt((~claims).sum() / claims.sum()), 1.0)
        logistic = LogisticRegression(C=CLAIM_C, solver="liblinear", fit_intercept=False, random_state=0)
        weights = {"claim": logistic.fit(matrix, claims, sample_weight=importance).coef_[0]}

        categories = sorted(examples["category"].unique())
        rows = np.zeros((1, len(known)))
        if len(categories) > 1:
            machine = LinearSVC(C=CATEGORY_C, class_weight="balanced", dual=False, fit_intercept=False)
            rows = machine.fit(matrix, examples["category"].to_numpy()).coef_
        if len(categories) == 2:
            rows = np.vstack([-rows, rows])
        weights |= {f"is {name}": row for name, row in zip(categories, rows, strict=True)}
        return cls(known.hstack(pl.DataFrame(weights).cast(pl.Float32)))

    def predict(self, numerals: pl.DataFrame) -> pl.DataFrame:
        names = self.weights.drop(FEATURE).columns
        scores = np.vstack([self._scores(batch) for batch in numerals.iter_slices(BATCH_NUMERALS)])
        category = pl.Series(names[1:]).str.strip_prefix("is ").gather(scores[:, 1:].argmax(1))
        return pl.DataFrame({"p_claim": 1 / (1 + np.exp(-scores[:, 0])), "category": category})

    def _scores(self, numerals: pl.DataFrame) -> np.ndarray:
        """Summed by numpy, whose order is fixed: the same numerals give the same bits."""
        known = self.weights.select(FEATURE).with_row_index("column")
        cells = features(numerals).join(known, on=FEATURE, maintain_order="left")
        rows, columns = (cells[axis].cast(pl.Int64).to_numpy() for axis in ("row", "column"))
        values = cells["value"].to_numpy()
        weights = self.weights.drop(FEATURE)
        return np.column_stack(
            [np.bincount(rows, each.to_numpy()[columns] * values, len(numerals)) for each in weights]
        )

    def save(self, folder: Path) -> None:
        self.weights.write_parquet(folder / "weights.parquet")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(pl.read_parquet(folder / "weights.parquet", glob=False))
