"""Binary features as a sparse matrix whose columns have names, so that a model can keep its weights by name."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from infoflow.features.paper.families import FAMILIES

FAMILY = pl.Enum(list(FAMILIES))
NAME = ["family", "value"]


@dataclass(frozen=True)
class Matrix:
    names: pl.DataFrame  # the family and value of each column
    cells: sparse.csr_array  # a row for each pair

    @classmethod
    def of(cls, features: pl.DataFrame, pairs: int) -> Self:
        """From `pair, family, value`. Columns are sorted, so a fit does not depend on the order of the rows."""
        named = features.lazy().cast({"family": FAMILY})
        names = named.select(NAME).unique().sort(NAME).collect()
        places = named.join(names.lazy().with_row_index("column"), on=NAME).select("pair", "column").collect()
        rows, columns = (place.cast(pl.Int32).to_numpy() for place in places)
        return cls(names, sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(pairs, len(names))))

    def beside(self, other: Self) -> Self:
        return type(self)(pl.concat([self.names, other.names]), sparse.hstack([self.cells, other.cells], format="csr"))

    def rows(self, pairs: pl.Series) -> Self:
        return type(self)(self.names, self.cells[pairs.to_numpy()])

    def columns(self, is_kept: np.ndarray) -> Self:
        return type(self)(self.names.filter(is_kept), self.cells[:, np.flatnonzero(is_kept)])

    def seen_in(self, families: Collection[str]) -> np.ndarray:
        """For each column, whether it is of these families and some pair has it."""
        is_seen = np.bincount(self.cells.indices, minlength=len(self.names)) > 0
        return is_seen & self.names["family"].is_in(list(families)).to_numpy()

    def without(self, family: str) -> Self:
        return self.columns((self.names["family"] != family).to_numpy())

    def by_family(self, weights: pl.DataFrame, families: tuple[str, ...]) -> np.ndarray:
        """For each pair, the sum of its features' weights in each of `families`. Unknown features weigh nothing."""
        weighted = self.names.with_row_index("column").join(weights.cast({"family": FAMILY}), on=NAME)
        place = weighted["family"].cast(pl.String).cast(pl.Enum(families)).to_physical()
        entries = (weighted["weight"].to_numpy(), (weighted["column"].to_numpy(), place.to_numpy()))
        return (self.cells @ sparse.csr_array(entries, shape=(len(self.names), len(families)))).toarray()
