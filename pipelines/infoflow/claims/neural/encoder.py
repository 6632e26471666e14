"""A fine-tuned pretrained encoder that labels all of a paragraph's numerals in one pass."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl
import torch
from torch.nn import functional
from transformers import PreTrainedModel, PreTrainedTokenizerBase
from transformers.optimization import get_linear_schedule_with_warmup

from infoflow.claims.neural.pretrained import fetch, load_network, save_network
from infoflow.claims.neural.training import batches_by_length, best_device, mixed_precision, predictions, train

WINDOW_TOKENS = 256
WINDOW_OVERLAP = 96
BATCH_WINDOWS = 8
ENCODER_RATE = 4e-5
HEAD_RATE = 5e-4


@dataclass
class Window:
    """A stretch of one text, with the row and the token span of each numeral that it labels."""

    token_ids: list[int]
    rows: list[int] = field(default_factory=list)
    spans: list[tuple[int, int]] = field(default_factory=list)


def windows_of(numerals: pl.DataFrame, tokenizer: PreTrainedTokenizerBase) -> list[Window]:
    """Each numeral goes to the overlapping window that gives it the most context on its poorer side."""
    windows = []
    texts = numerals.with_row_index().group_by("text", maintain_order=True).agg("index", "offset_start", "offset_end")
    for text, rows, starts, ends in texts.iter_rows():
        encoded = tokenizer(
            text,
            max_length=WINDOW_TOKENS,
            stride=WINDOW_OVERLAP,
            truncation=True,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        candidates = [Window(token_ids) for token_ids in encoded["input_ids"]]
        offsets = [np.array(mapping) for mapping in encoded["offset_mapping"]]
        for row, start, end in zip(rows, starts, ends, strict=True):
            best = int(np.argmax([min(start - each[1, 0], each[-2, 1] - end) for each in offsets]))
            tokens = np.flatnonzero((offsets[best][:, 1] > start) & (offsets[best][:, 0] < end))
            candidates[best].rows.append(row)
            candidates[best].spans.append((int(tokens[0]), int(tokens[-1]) + 1))
        windows += [window for window in candidates if window.rows]
    return windows


class Network(torch.nn.Module):
    def __init__(self, encoder: PreTrainedModel, categories: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = torch.nn.Linear(encoder.config.hidden_size, 1 + categories)

    def forward(self, windows: list[Window]) -> torch.Tensor:
        """One row for each numeral: the claim logit, then the category logits."""
        rows = [torch.tensor(window.token_ids, device=self.encoder.device) for window in windows]
        pad = self.encoder.config.pad_token_id
        token_ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=pad)
        states = self.encoder(input_ids=token_ids, attention_mask=token_ids != pad).last_hidden_state
        pooled = [states[i, start:end].mean(0) for i, window in enumerate(windows) for start, end in window.spans]
        return self.head(functional.dropout(torch.stack(pooled), 0.1, self.training)).float()

    def freeze_lower_half(self) -> None:
        """Saves a third of the time and half of the memory."""
        layers = list(self.encoder.get_submodule("encoder.layer").children())
        for part in (self.encoder.get_submodule("embeddings"), *layers[: len(layers) // 2]):
            part.requires_grad_(False)


@dataclass
class EncoderModel:
    network: Network
    tokenizer: PreTrainedTokenizerBase
    categories: list[str]

    @classmethod
    def fit(
        cls, examples: pl.DataFrame, encoder: str, epochs: int, checkpoint: Path, report: Callable[[str], None]
    ) -> Self:
        torch.manual_seed(0)
        device = best_device()
        categories = sorted(examples["category"].unique())
        # Attention dropout rules out the fused kernel on a CPU.
        pretrained, tokenizer = fetch(encoder, attention_probs_dropout_prob=0.0)
        network = Network(pretrained, len(categories)).to(device)
        network.freeze_lower_half()

        claims = torch.tensor(examples["claim"].to_list(), dtype=torch.float32, device=device)
        kinds = torch.tensor([categories.index(name) for name in examples["category"]], device=device)
        # Rare classes weigh more, by the root of their rarity: the full ratio overshoots.
        claim_weight = ((1 - claims).sum() / claims.sum().clamp(min=1)).sqrt()
        kind_weights = torch.bincount(kinds).float().rsqrt()
        windows = windows_of(examples, tokenizer)

        def loss_of(batch: list[int]) -> torch.Tensor:
            rows = [row for index in batch for row in windows[index].rows]
            logits = network([windows[index] for index in batch])
            claim = functional.binary_cross_entropy_with_logits(logits[:, 0], claims[rows], pos_weight=claim_weight)
            return claim + functional.cross_entropy(logits[:, 1:], kinds[rows], weight=kind_weights)

        batches = batches_by_length([len(window.token_ids) for window in windows], BATCH_WINDOWS, epochs)
        groups = [
            {"params": [each for each in network.encoder.parameters() if each.requires_grad], "lr": ENCODER_RATE},
            {"params": list(network.head.parameters()), "lr": HEAD_RATE},
        ]
        optimiser = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
        schedule = get_linear_schedule_with_warmup(optimiser, len(batches) // 12, len(batches))
        train(network, optimiser, schedule, batches, loss_of, checkpoint, report)
        return cls(network, tokenizer, categories)

    def predict(self, numerals: pl.DataFrame) -> pl.DataFrame:
        windows = sorted(windows_of(numerals, self.tokenizer), key=lambda window: len(window.token_ids))
        logits = torch.zeros(len(numerals), 1 + len(self.categories))
        with torch.inference_mode(), mixed_precision(self.network.encoder.device):
            for start in range(0, len(windows), BATCH_WINDOWS):
                batch = windows[start : start + BATCH_WINDOWS]
                logits[[row for window in batch for row in window.rows]] = self.network(batch).cpu()
        return predictions(logits, self.categories)

    def save(self, folder: Path) -> None:
        save_network(folder, self.network, self.tokenizer, self.categories)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(*load_network(folder, Network))
