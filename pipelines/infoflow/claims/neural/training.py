"""The training loop that the neural models share: progress, mixed precision and resumable checkpoints."""

import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import polars as pl
import torch

CHECKPOINT_SECONDS = 300
REPORT_SECONDS = 30

Batch = TypeVar("Batch")


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16 where the hardware has it; emulated, it is slower than float32."""
    native = torch.cuda.is_bf16_supported() if device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, dtype=torch.bfloat16, enabled=native)


def train(
    network: torch.nn.Module,
    optimiser: torch.optim.Optimizer,
    schedule: torch.optim.lr_scheduler.LRScheduler,
    batches: Sequence[Batch],
    loss_of: Callable[[Batch], torch.Tensor],
    checkpoint: Path,
    report: Callable[[str], None],
) -> None:
    """Takes one step for each batch, going on from `checkpoint` if an interrupted run left one."""
    device = next(network.parameters()).device
    trained = {name: weights for name, weights in network.named_parameters() if weights.requires_grad}
    done = 0
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location=device, weights_only=True)
        network.load_state_dict(state["weights"], strict=False)
        optimiser.load_state_dict(state["optimiser"])
        schedule.load_state_dict(state["schedule"])
        done = state["done"]
        report(f"resuming at step {done} of {len(batches)}")

    network.train()
    started = saved = reported = time.monotonic()
    losses = []
    for step in range(done, len(batches)):
        torch.manual_seed(step)  # dropout repeats, so a resumed run ends with the same weights
        with mixed_precision(device):
            loss = loss_of(batches[step])
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        losses.append(loss.item())

        now = time.monotonic()
        if now - reported >= REPORT_SECONDS:
            minutes_left = (now - started) / (step + 1 - done) * (len(batches) - step - 1) / 60
            mean_loss = sum(losses) / len(losses)
            report(f"step {step + 1} of {len(batches)}, loss {mean_loss:.3f}, {minutes_left:.0f} min left")
            reported, losses = now, []
        if now - saved >= CHECKPOINT_SECONDS:
            state = {"weights": trained, "optimiser": optimiser.state_dict(), "schedule": schedule.state_dict()}
            checkpoint.parent.mkdir(parents=True, exist_ok=True)
            torch.save(state | {"done": step + 1}, checkpoint.with_suffix(".partial"))
            checkpoint.with_suffix(".partial").replace(checkpoint)
            saved = now
    network.eval()
    checkpoint.unlink(missing_ok=True)


def batches_by_length(lengths: Sequence[int], size: int, epochs: int) -> list[list[int]]:
    """Shuffled batches of items of about one length, so that little time goes on padding."""
    shuffler = random.Random(0)
    batches = []
    for _ in range(epochs):
        order = sorted(range(len(lengths)), key=lambda item: lengths[item] * shuffler.uniform(0.92, 1.08))
        epoch = [order[start : start + size] for start in range(0, len(order), size)]
        shuffler.shuffle(epoch)
        batches += epoch
    return batches


def predictions(logits: torch.Tensor, categories: list[str]) -> pl.DataFrame:
    """From one row for each numeral: the claim logit, then the category logits."""
    category = pl.Series(categories).gather(logits[:, 1:].argmax(1).numpy())
    return pl.DataFrame({"p_claim": logits[:, 0].sigmoid().numpy(), "category": category})
