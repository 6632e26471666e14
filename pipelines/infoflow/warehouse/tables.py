from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import polars as pl

INSTANT = pl.Datetime("us", "UTC")


@dataclass(frozen=True)
class Table:
    """A table that a stage stores. What people read is made from these by `sql/published/`."""

    name: str
    columns: dict[str, Any] = field(compare=False)

    def empty(self) -> pl.DataFrame:
        return pl.DataFrame(schema=self.columns)

    def conform(self, frame: pl.DataFrame) -> pl.DataFrame:
        return frame.select(pl.col(name).cast(kind) for name, kind in self.columns.items())


# Gives the rows of a table that the caller may read.
Scan = Callable[[Table], pl.LazyFrame]
