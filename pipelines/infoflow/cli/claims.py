import json
from pathlib import Path

import click
import polars as pl

from infoflow.claims.finnum import LANGUAGE_NAMES, FinNumFile, read_finnum
from infoflow.claims.metrics import measure
from infoflow.claims.model import KINDS, recipe_for
from infoflow.claims.registry import STARTER, Registry
from infoflow.claims.stage import language_of
from infoflow.cli._options import with_context
from infoflow.cli._output import print_table
from infoflow.context import Context

_file = click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
_model = click.option(
    "--model",
    metavar="NAME",
    help="starter, a model's id, or a kind for its latest model.  [default: the current one for the file's language]",
)


@click.group("claims")
def command() -> None:
    """Tell claims from facts among numerals: train, apply and measure models on FinNum-3 files."""


@command.command()
@_file
@click.option("--model", "kind", type=click.Choice(list(KINDS)), default="fast", show_default=True)
@click.option("--encoder", metavar="NAME", help="For wust and encoder: a Hugging Face name, or a folder.")
@click.option("--epochs", type=click.IntRange(1), help="For wust and encoder.  [default: 10 and 3]")
@with_context
def train(context: Context, file: Path, kind: str, encoder: str | None, epochs: int | None) -> None:
    """Train a model, and make it the current one for the file's language.

    After an interruption, the same command goes on from its last checkpoint.
    """
    examples = read_finnum(file, labelled=True)
    recipe = recipe_for(kind, examples.language, encoder, epochs)
    card = Registry(context.warehouse).train(recipe, examples, context.report)
    click.echo(f"Trained {card.model_id} on {card.numerals} numerals, {card.claims} of them claims.")
    _say_current(context, card.language)


@command.command()
@_file
@_model
@with_context
def predict(context: Context, file: Path, model: str | None) -> None:
    """Print the file's rows, in order, as JSON with `claim` and `category` predicted."""
    numerals = read_finnum(file, labelled=False)
    _, predicted = _apply(context, numerals, model)
    threshold = context.config.claims.threshold
    rows = [
        json.dumps(row | {"claim": int(p_claim >= threshold), "category": category, "p_claim": round(p_claim, 4)})
        for row, (p_claim, category) in zip(numerals.rows, predicted.iter_rows(), strict=True)
    ]
    click.echo("[\n" + ",\n".join(rows) + "\n]")


@command.command()
@_file
@_model
@click.option("--format", "style", type=click.Choice(["table", "json"]), default="table", show_default=True)
@with_context
def evaluate(context: Context, file: Path, model: str | None, style: str) -> None:
    """Print micro- and macro-F1, in percent, for claims and for categories."""
    examples = read_finnum(file, labelled=True)
    model_id, predicted = _apply(context, examples, model)
    cards = Registry(context.warehouse).cards()
    if any(card.model_id == model_id and card.file_sha256 == examples.sha256 for card in cards):
        context.report("This model was trained on this file, so these figures are too high.")
    scores = measure(examples.numerals, predicted, context.config.claims.threshold)
    if style == "json":
        click.echo(json.dumps({"model_id": model_id, "numerals": len(predicted)} | scores))
    else:
        rows = [(task, *(f"{score:.2f}" for score in each.values())) for task, each in scores.items()]
        print_table(["task", "micro-F1", "macro-F1"], rows)


@command.command()
@with_context
def models(context: Context) -> None:
    """List the warehouse's claims models."""
    registry = Registry(context.warehouse)
    rows = [
        (card.model_id, registry.current(card.language) == card.model_id, card.encoder, card.file, card.created_at)
        for card in registry.cards()
    ]
    starter = (STARTER, registry.current(language_of(context)) == STARTER, None, None, None)
    print_table(["model_id", "current", "encoder", "trained_on", "created_at"], [starter, *rows])


@command.command()
@click.argument("name")
@click.option("--language", type=click.Choice(list(LANGUAGE_NAMES)), help="[default: the warehouse's]")
@with_context
def use(context: Context, name: str, language: str | None) -> None:
    """Make a model current. NAME is starter, a model's id, or a kind for its latest model."""
    registry, language = Registry(context.warehouse), language or language_of(context)
    registry.make_current(registry.find(name, language), language)
    _say_current(context, language)


def _apply(context: Context, file: FinNumFile, name: str | None) -> tuple[str, pl.DataFrame]:
    registry = Registry(context.warehouse)
    model_id = registry.find(name, file.language) if name else registry.current(file.language)
    context.report(f"Model: {model_id}, on {len(file.rows)} {LANGUAGE_NAMES[file.language]} numerals.")
    return model_id, registry.load(model_id).predict(file.numerals)


def _say_current(context: Context, language: str) -> None:
    registry, own = Registry(context.warehouse), language_of(context)
    model_id = registry.current(language)
    click.echo(f"{model_id} is now the current model for {LANGUAGE_NAMES.get(language, language)}.")
    if language != own:
        click.echo(f"The pipeline keeps {registry.current(own)}, since the warehouse's language is {own}.")
        return
    click.echo("The next `infoflow run` labels the warehouse's numerals with it.")
    if any(card.model_id == model_id and card.encoder for card in registry.cards()):
        click.echo("Without a GPU that takes days for a year of dumps. `infoflow claims use` picks another model.")
