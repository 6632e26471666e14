"""Every model that was ever current, each in a folder of its own under `models/`."""

import shutil
from pathlib import Path

import polars as pl
from pydantic import BaseModel

from infoflow.errors import InputError
from infoflow.models.estimator import Estimator, recipe_named
from infoflow.warehouse.store import Warehouse


class TaskDecision(BaseModel):
    """Who scores one task, and the out-of-fold figures that decided it."""

    task: str
    scored_by: str  # starter or trained
    decision: str
    labelled_pairs: int
    positives: int
    f_score: float | None = None  # of the choice that was made
    candidate_f: float | None = None
    candidate_log_loss: float | None = None
    current_f: float | None = None
    current_log_loss: float | None = None
    starter_f: float | None = None
    starter_log_loss: float | None = None


class Card(BaseModel):
    model_id: str
    recipe: str
    labels_hash: str
    created_at: str
    run_id: str
    tasks: list[TaskDecision]


class Registry:
    def __init__(self, warehouse: Warehouse) -> None:
        self.warehouse = warehouse
        self.root = warehouse.root / "models"

    def cards(self) -> list[Card]:
        cards = [Card.model_validate_json(path.read_bytes()) for path in self.root.glob("*/card.json")]
        return sorted(cards, key=lambda card: card.created_at)

    def card(self, model_id: str) -> Card:
        cards = {card.model_id: card for card in self.cards()}
        if model_id not in cards:
            raise InputError(f"There is no model {model_id}. The registry has: {', '.join(cards) or 'none'}.")
        return cards[model_id]

    def load(self, model_id: str) -> Estimator:
        return recipe_named(self.card(model_id).recipe).load(self.root / model_id)

    def labels(self, model_id: str) -> pl.DataFrame:
        return pl.read_parquet(self.root / model_id / "labels.parquet", glob=False)

    def add(self, card: Card, model: Estimator, labels: pl.DataFrame) -> None:
        """A model's folder appears whole, and is never changed."""
        target = self.root / card.model_id
        with self.warehouse.lock("registry"):
            if target.exists():
                return
            unfinished: Path = self.warehouse.root / "scratch" / card.model_id
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir(parents=True)
            model.save(unfinished)
            labels.write_parquet(unfinished / "labels.parquet")
            self.warehouse.write_text(unfinished / "card.json", card.model_dump_json(indent=1))
            self.root.mkdir(exist_ok=True)
            unfinished.rename(target)
