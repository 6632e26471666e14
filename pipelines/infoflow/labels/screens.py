"""A screen is one ticker's fortnight. Screens are drawn at random and assigned to annotators."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Self
from zoneinfo import ZoneInfo

from infoflow.errors import InputError
from infoflow.labels.log import LabelLog
from infoflow.warehouse.ledger import insert, now

FORTNIGHT = timedelta(days=14)
CONTEXT = timedelta(days=7)
_FIRST_MONDAY = date(1970, 1, 5)  # fortnights are counted from here, so that new dumps never move a screen


@dataclass(frozen=True, order=True)
class Screen:
    ticker: str
    first_day: date  # in the exchange's zone

    @classmethod
    def holding(cls, ticker: str, day: date) -> Self:
        return cls(ticker, day - (day - _FIRST_MONDAY) % FORTNIGHT)

    @classmethod
    def named(cls, name: str) -> Self:
        ticker, _, day = name.rpartition(":")
        return cls.holding(ticker, date.fromisoformat(day))

    @property
    def name(self) -> str:
        return f"{self.ticker}:{self.first_day}"

    @property
    def last_day(self) -> date:
        return self.first_day + FORTNIGHT - timedelta(days=1)

    def bounds(self, zone: ZoneInfo, margin: timedelta = timedelta()) -> tuple[datetime, datetime]:
        start = datetime.combine(self.first_day, time(), zone)
        return start - margin, start + FORTNIGHT + margin


@dataclass(frozen=True)
class Assignment:
    screen: Screen
    annotator: str
    kind: str  # individual, shared, or chosen: opened by the annotator, and so no random sample
    state: str  # waiting, started or finished


class Assignments:
    def __init__(self, log: LabelLog) -> None:
        self.log = log

    def all(self) -> list[Assignment]:
        """In the order in which they are to be done."""
        with self.log.open() as connection:
            assigned = connection.execute("select screen, annotator, is_shared from assignments order by entry")
            kinds = {(screen, who): "shared" if is_shared else "individual" for screen, who, is_shared in assigned}
            progress = connection.execute("select screen, annotator, is_finished from screen_progress order by entry")
            states = {(screen, who): "finished" if is_finished else "started" for screen, who, is_finished in progress}
        drawn = {screen: kind for (screen, _), kind in kinds.items()}
        return [
            Assignment(Screen.named(screen), who, drawn.get(screen, "chosen"), states.get((screen, who), "waiting"))
            for screen, who in kinds | states
        ]

    def drawn(self) -> dict[str, bool]:
        """Whether each screen that was drawn at random is shared, by name."""
        with self.log.open() as connection:
            return {
                name: bool(shared) for name, shared in connection.execute("select screen, is_shared from assignments")
            }

    def assign(self, screens: Iterable[str], annotators: Sequence[str], individual: int, shared: int, by: str) -> None:
        """Draws `individual` unused screens for each annotator, and `shared` more for all of them.

        Shared screens come midway, as in the paper, when annotators have had some practice and are not yet tired.
        """
        with self.log.open() as connection:
            used = connection.execute("select screen from assignments union select screen from screen_progress")
            unused = sorted(set(screens) - {name for (name,) in used})
            wanted = individual * len(annotators) + shared
            if wanted > len(unused):
                raise InputError(f"That takes {wanted:,} screens, and only {len(unused):,} are unused.")
            drawn = random.sample(unused, wanted)
            for number, annotator in enumerate(annotators):
                own = drawn[shared:][number :: len(annotators)]
                for screen in own[: individual // 2] + drawn[:shared] + own[individual // 2 :]:
                    row = {"screen": screen, "annotator": annotator, "is_shared": screen in drawn[:shared]}
                    insert(connection, "assignments", **row, assigned_by=by, logged_at=now())

    def share_with(self, annotators: Sequence[str], by: str) -> None:
        """Gives annotators who join later the shared screens of the others, so that they too get a kappa."""
        statement = """
            insert or ignore into assignments (screen, annotator, is_shared, assigned_by, logged_at)
            select screen, ?, 1, ?, ? from assignments where is_shared group by screen order by min(entry)
        """
        with self.log.open() as connection:
            connection.executemany(statement, [(annotator, by, now()) for annotator in annotators])
