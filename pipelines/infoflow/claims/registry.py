"""A warehouse's claims models, each in a folder under `claims/`. One is current for each language."""

import tempfile
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from infoflow.claims.model import KINDS, Predictor, Recipe
from infoflow.errors import InputError
from infoflow.warehouse.ledger import now
from infoflow.warehouse.store import Warehouse, key_of, sha256_of

if TYPE_CHECKING:
    from infoflow.claims.finnum import FinNumFile

STARTER = "starter"


class Card(BaseModel):
    model_id: str
    kind: str
    language: str
    encoder: str | None
    epochs: int | None
    file: str
    file_sha256: str
    numerals: int
    claims: int
    created_at: str


class Registry:
    def __init__(self, warehouse: Warehouse) -> None:
        self.warehouse = warehouse
        self.root = warehouse.root / "claims"

    def cards(self) -> list[Card]:
        """Oldest first."""
        cards = [Card.model_validate_json(path.read_bytes()) for path in self.root.glob("*/card.json")]
        return sorted(cards, key=lambda card: card.created_at)

    def current(self, language: str) -> str:
        pointer = self.root / f"current-{language}.txt"
        return pointer.read_text(encoding="utf-8").strip() if pointer.exists() else STARTER

    def make_current(self, model_id: str, language: str) -> None:
        self.warehouse.write_text(self.root / f"current-{language}.txt", model_id)

    def find(self, name: str, language: str) -> str:
        """The id for a name: `starter`, an id, or a kind, which stands for its latest model."""
        ids = {STARTER: STARTER}
        for card in self.cards():
            if card.language == language:
                ids |= {card.kind: card.model_id, card.model_id: card.model_id}
        if name not in ids:
            known = ", ".join(dict.fromkeys(ids.values()))
            raise InputError(f"There is no claims model {name} for the language {language}. There are: {known}.")
        return ids[name]

    def load(self, model_id: str) -> Predictor:
        if model_id == STARTER:
            from infoflow.claims.starter import Starter

            return Starter()
        kinds = {card.model_id: card.kind for card in self.cards()}
        if model_id not in kinds:
            raise InputError(f"The claims model {model_id} is gone from {self.root}. Run `infoflow claims use NAME`.")
        return KINDS[kinds[model_id]].model_class().load(self.root / model_id)

    def train(self, recipe: Recipe, file: "FinNumFile", report: Callable[[str], None]) -> Card:
        """The same recipe on the same file goes on from its checkpoint. A model's folder appears whole."""
        key = key_of(recipe, file.sha256)
        with self.warehouse.lock(f"claims-{key}"):
            model = recipe.fit(file.numerals, self.root / "checkpoints" / f"{key}.pt", report)
        (self.root / "unfinished").mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.root / "unfinished") as scratch:
            folder = Path(scratch) / "model"
            folder.mkdir()
            model.save(folder)
            content = key_of([sha256_of(path) for path in sorted(folder.iterdir())])
            card = Card(
                model_id=f"{recipe.kind}-{file.language}-{content[:10]}",
                **asdict(recipe),
                language=file.language,
                file=file.name,
                file_sha256=file.sha256,
                numerals=len(file.numerals),
                claims=int(file.numerals["claim"].sum()),
                created_at=now(),
            )
            self.warehouse.write_text(folder / "card.json", card.model_dump_json(indent=1))
            with self.warehouse.lock("claims-registry"):
                if not (self.root / card.model_id).exists():
                    folder.rename(self.root / card.model_id)
        self.make_current(card.model_id, card.language)
        return card
