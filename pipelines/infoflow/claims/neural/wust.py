"""The system of Liu, Liu and Wu (2022): frozen RoBERTa vectors and a numeral encoding, read by a BiLSTM."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import polars as pl
import torch
from torch.nn import functional
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from infoflow.claims.neural.pretrained import fetch, load_network, save_network
from infoflow.claims.neural.training import batches_by_length, best_device, mixed_precision, predictions, train

SYMBOLS = "0123456789."
POSITIONS = 7
ENCODING_SIZE = 4
HIDDEN_SIZE = 500
RATE = 1e-4
BATCH = 64
# The paper pads each paragraph to 512 tokens. A window around the target costs a tenth of that.
TOKENS_BEFORE = 32
WINDOW_TOKENS = 48
CONTEXT_CHARS = 500  # more than a window's tokens can span
BATCHES_BETWEEN_REPORTS = 10


class Reader(torch.nn.Module):
    """The part that is trained."""

    def __init__(self, vector_size: int, categories: int) -> None:
        super().__init__()
        self.numeral = torch.nn.Linear(len(SYMBOLS) + POSITIONS, ENCODING_SIZE)
        self.lstm = torch.nn.LSTM(vector_size + ENCODING_SIZE, HIDDEN_SIZE, batch_first=True, bidirectional=True)
        self.claim = _perceptron(1)
        self.category = _perceptron(categories)

    def forward(self, vectors: torch.Tensor, digits: torch.Tensor) -> torch.Tensor:
        """One row for each numeral: the claim logit, then the category logits."""
        states, _ = self.lstm(torch.cat([vectors.float(), self.numeral(digits).float()], dim=2))
        in_target = digits.amax(2, keepdim=True)
        pooled = (states * in_target).sum(1) / in_target.sum(1)
        return torch.cat([self.claim(pooled), self.category(pooled)], dim=1).float()


def _perceptron(outputs: int) -> torch.nn.Module:
    layers = torch.nn.Linear(2 * HIDDEN_SIZE, HIDDEN_SIZE), torch.nn.ReLU(), torch.nn.Linear(HIDDEN_SIZE, outputs)
    return torch.nn.Sequential(*layers)


class Network(torch.nn.Module):
    def __init__(self, encoder: PreTrainedModel, categories: int) -> None:
        super().__init__()
        self.encoder = encoder.eval()
        self.reader = Reader(encoder.config.hidden_size, categories)


def digits_of(target: str) -> torch.Tensor:
    """For each token of the window, which digit of the target it is and at which position. Zeros for the rest."""
    digits = torch.zeros(WINDOW_TOKENS, len(SYMBOLS) + POSITIONS)
    for position, character in enumerate(target[: WINDOW_TOKENS - TOKENS_BEFORE]):
        digits[TOKENS_BEFORE + position, len(SYMBOLS) + min(position, POSITIONS - 1)] = 1
        if character in SYMBOLS:
            digits[TOKENS_BEFORE + position, SYMBOLS.index(character)] = 1
    return digits


@dataclass
class WustModel:
    network: Network
    tokenizer: PreTrainedTokenizerBase
    categories: list[str]

    def _window(self, text: str, start: int, end: int) -> tuple[list[Any], list[Any]]:
        """The tokens before the target, and those from it on. Each character of the target is a token."""
        sides = [text[max(0, start - CONTEXT_CHARS) : start].rstrip(), text[end : end + CONTEXT_CHARS]]
        before, after = self.tokenizer(sides, add_special_tokens=False)["input_ids"]
        target = map(self.tokenizer.convert_tokens_to_ids, text[start:end])
        return before[-TOKENS_BEFORE:], [*target, *after][: WINDOW_TOKENS - TOKENS_BEFORE]

    def _inputs(self, numerals: pl.DataFrame) -> tuple[torch.Tensor, torch.Tensor]:
        """The vectors and digits of one batch. Every target starts at the same place, with zeros as padding."""
        encoder, tokenizer = self.network.encoder, self.tokenizer
        places = numerals.select("text", "offset_start", "offset_end").rows()
        windows = [self._window(*place) for place in places]
        rows = [[tokenizer.cls_token_id, *before, *rest, tokenizer.sep_token_id] for before, rest in windows]
        padded = tokenizer.pad({"input_ids": rows}, return_tensors="pt").to(encoder.device)
        with torch.no_grad(), mixed_precision(encoder.device):
            states = encoder(**padded).last_hidden_state
        vectors = torch.zeros(len(rows), WINDOW_TOKENS, states.shape[2], dtype=torch.bfloat16, device=encoder.device)
        for row, (before, rest) in enumerate(windows):
            first, last = TOKENS_BEFORE - len(before), TOKENS_BEFORE + len(rest)
            vectors[row, first:last] = states[row, 1 : 1 + last - first]
        return vectors, torch.stack([digits_of(text[start:end]) for text, start, end in places]).to(encoder.device)

    @classmethod
    def fit(
        cls, examples: pl.DataFrame, encoder: str, epochs: int, checkpoint: Path, report: Callable[[str], None]
    ) -> Self:
        torch.manual_seed(0)
        device = best_device()
        categories = sorted(examples["category"].unique())
        pretrained, tokenizer = fetch(encoder)
        model = cls(Network(pretrained, len(categories)).to(device), tokenizer, categories)

        inputs = []
        for number, batch in enumerate(examples.iter_slices(BATCH)):
            if number % BATCHES_BETWEEN_REPORTS == 0:
                report(f"vectors for {number * BATCH} of {len(examples)} numerals")
            inputs.append(model._inputs(batch))
        vectors, digits = (torch.cat(each) for each in zip(*inputs, strict=True))
        del inputs
        claims = torch.tensor(examples["claim"].to_list(), dtype=torch.float32, device=device)
        kinds = torch.tensor([categories.index(name) for name in examples["category"]], device=device)
        reader = model.network.reader

        def loss_of(rows: list[int]) -> torch.Tensor:
            logits = reader(vectors[rows], digits[rows])
            claim = functional.binary_cross_entropy_with_logits(logits[:, 0], claims[rows])
            return claim + functional.cross_entropy(logits[:, 1:], kinds[rows])

        optimiser = torch.optim.Adam(reader.parameters(), lr=RATE, fused=True)
        steady = torch.optim.lr_scheduler.ConstantLR(optimiser, factor=1)
        batches = batches_by_length([WINDOW_TOKENS] * len(examples), BATCH, epochs)
        train(reader, optimiser, steady, batches, loss_of, checkpoint, report)
        return model

    def predict(self, numerals: pl.DataFrame) -> pl.DataFrame:
        with torch.no_grad(), mixed_precision(self.network.encoder.device):
            logits = [self.network.reader(*self._inputs(batch)).cpu() for batch in numerals.iter_slices(BATCH)]
        return predictions(torch.cat(logits), self.categories)

    def save(self, folder: Path) -> None:
        save_network(folder, self.network, self.tokenizer, self.categories)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(*load_network(folder, Network))
