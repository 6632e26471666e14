"""The one interface of the claims models, and how each kind is trained."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import polars as pl

from infoflow.errors import InputError


class Predictor(Protocol):
    def predict(self, numerals: pl.DataFrame) -> pl.DataFrame:
        """`p_claim` and `category` for one or more numerals, in their order. `passages` gives their shape."""


class Trained(Predictor, Protocol):
    def save(self, folder: Path) -> None: ...


@dataclass(frozen=True)
class Kind:
    module: str
    class_name: str
    encoders: dict[str, str] | None = None  # the default for each language
    epochs: int | None = None

    def model_class(self) -> Any:
        try:
            return getattr(importlib.import_module(f"infoflow.claims.{self.module}"), self.class_name)
        except ModuleNotFoundError as error:
            raise InputError(
                f"This claims model needs {error.name}, which is not installed. Install infoflow with its `neural` "
                "extra (`pip install 'infoflow[neural]'`), or use the model `fast`."
            ) from None


MULTILINGUAL = "FacebookAI/xlm-roberta-base"
KINDS = {
    "fast": Kind("fast", "FastModel"),
    "wust": Kind("neural.wust", "WustModel", {"en": "FacebookAI/roberta-base", "zh": MULTILINGUAL}, epochs=10),
    "encoder": Kind("neural.encoder", "EncoderModel", {"en": "FacebookAI/roberta-large", "zh": MULTILINGUAL}, epochs=3),
}


@dataclass(frozen=True)
class Recipe:
    """Only the neural kinds have an encoder and epochs."""

    kind: str
    encoder: str | None
    epochs: int | None

    def fit(self, examples: pl.DataFrame, checkpoint: Path, report: Callable[[str], None]) -> Trained:
        if examples["claim"].n_unique() < 2:
            raise InputError("Training needs rows that are claims and rows that are not. This file has only one kind.")
        model_class = KINDS[self.kind].model_class()
        if self.encoder is None:
            return model_class.fit(examples)
        return model_class.fit(examples, self.encoder, self.epochs, checkpoint, report)


def recipe_for(kind: str, language: str, encoder: str | None = None, epochs: int | None = None) -> Recipe:
    defaults = KINDS[kind]
    if defaults.encoders:
        return Recipe(kind, encoder or defaults.encoders[language], epochs or defaults.epochs)
    if encoder or epochs:
        raise InputError(f"The model {kind} has no encoder and no epochs. Choose --model wust or --model encoder.")
    return Recipe(kind, None, None)
