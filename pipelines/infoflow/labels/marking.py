"""Turns an annotator's marks on a screen into judgements."""

import sqlite3
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from infoflow.errors import InputError
from infoflow.labels.log import FLAGS, JUDGEMENT, LabelLog, append_to, standing_in
from infoflow.warehouse.ledger import insert, now

Pair = tuple[str, str]
Marks = frozenset[str]  # some of LABELS
LABELS = tuple(flag.removeprefix("is_") for flag in FLAGS)
_IMPLY_LINK = {"link", "first", "back", "anly"}


def marks_of(judgement: Mapping[str, Any]) -> Marks:
    return frozenset(label for label in LABELS if judgement.get(f"is_{label}"))


def _flags(marks: Marks, is_finished: bool) -> dict[str, bool | None]:
    """Until the screen is finished, a pair that is not linked is not judged."""
    is_link = bool(marks & _IMPLY_LINK)
    absent = False if is_link or is_finished else None
    return {f"is_{label}": label in marks or absent for label in LABELS} | {"is_link": is_link or absent}


@dataclass(frozen=True)
class Marking:
    """One annotator's work on one screen. Each change is one transaction, on disk when it returns."""

    log: LabelLog
    screen: str
    annotator: str
    purposes: Mapping[Pair, str]  # every pair of the screen

    def read(self) -> tuple[dict[Pair, Marks], bool]:
        """The pairs that have marks, and whether the screen is finished."""
        with self.log.open() as connection:
            marks = {pair: marks_of(row) for pair, row in self._standing(connection).items()}
            return {pair: each for pair, each in marks.items() if each}, bool(self._is_finished(connection))

    def mark(self, changes: Mapping[Pair, Marks]) -> None:
        if changes.keys() - self.purposes.keys():
            raise InputError("That pair is not on this screen. Reload the page.")
        self._write(lambda standing: changes, None)

    def finish(self) -> None:
        """Every pair that is not linked is now judged unlinked."""
        self._write(lambda standing: {pair: marks_of(standing.get(pair, {})) for pair in self.purposes}, True)

    def reopen(self) -> None:
        """Withdraws what finishing implied, and keeps the marks."""

        def own(standing: dict[Pair, Any]) -> dict[Pair, Marks]:
            return {pair: marks_of(row) for pair, row in standing.items() if row["screen"] == self.screen}

        self._write(own, False)

    def _write(self, changes: Callable[[dict[Pair, Any]], Mapping[Pair, Marks]], finished: bool | None) -> None:
        with self.log.open() as connection:
            standing, was_finished = self._standing(connection), self._is_finished(connection)
            is_finished = bool(was_finished) if finished is None else finished
            judgements = []
            for pair, marks in changes(standing).items():
                before = standing.get(pair, {})
                # Judging a held-out pair again must not let it into training.
                purpose = "held_out" if before.get("purpose") == "held_out" else self.purposes[pair]
                # Marking a digest does not take back an earlier "not linked" from elsewhere.
                is_settled = before.get("is_link") == 0 and before["screen"] != self.screen
                after = _flags(marks, is_finished or is_settled) | {"screen": self.screen, "purpose": purpose}
                if any(after[name] != before.get(name) for name in JUDGEMENT):
                    judgements.append(
                        {"announcement_id": pair[0], "story_id": pair[1], "annotator": self.annotator, **after}
                    )
            append_to(connection, judgements, f"screen {self.screen}")
            if is_finished != was_finished:
                progress = {"screen": self.screen, "annotator": self.annotator, "is_finished": is_finished}
                insert(connection, "screen_progress", **progress, logged_at=now())

    def _standing(self, connection: sqlite3.Connection) -> dict[Pair, Any]:
        rows = standing_in(connection, {announcement_id for announcement_id, _ in self.purposes})
        own = {(row["announcement_id"], row["story_id"]): row for row in rows if row["annotator"] == self.annotator}
        return {pair: row for pair, row in own.items() if pair in self.purposes}

    def _is_finished(self, connection: sqlite3.Connection) -> bool | None:
        """None if it was never started."""
        query = "select is_finished from screen_progress where screen = ? and annotator = ? order by entry desc"
        row = connection.execute(query, [self.screen, self.annotator]).fetchone()
        return row and bool(row[0])
