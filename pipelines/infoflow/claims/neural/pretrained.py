"""Fetches pretrained encoders, and stores networks that are built on one. Neither runs code from a file."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import torch
import transformers
from safetensors.torch import load_model, save_model
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel, PreTrainedTokenizerBase

from infoflow.claims.neural.training import best_device
from infoflow.errors import InputError

Network = TypeVar("Network", bound=torch.nn.Module)


def fetch(name: str, **settings: Any) -> tuple[PreTrainedModel, PreTrainedTokenizerBase]:
    """`name` is a folder, or a model on the Hugging Face hub."""
    transformers.logging.set_verbosity_error()  # it would list the language-model head that we leave out
    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        if not hasattr(config, "attention_probs_dropout_prob"):
            raise InputError(f"{name} is a {config.model_type} model. Choose an encoder built like BERT or RoBERTa.")
        encoder = AutoModel.from_pretrained(name, trust_remote_code=False, **settings)
        return encoder, AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"Cannot load the encoder {name} from a folder or the Hugging Face hub: {cause}") from None


def save_network(folder: Path, network: Any, tokenizer: PreTrainedTokenizerBase, categories: list[str]) -> None:
    """The encoder goes with it, so that the folder works offline and whatever the hub does later."""
    tokenizer.save_pretrained(folder)
    network.encoder.config.save_pretrained(folder)
    save_model(network, str(folder / "network.safetensors"))
    (folder / "categories.json").write_text(json.dumps(categories), encoding="utf-8")


def load_network(
    folder: Path, build: Callable[[PreTrainedModel, int], Network]
) -> tuple[Network, PreTrainedTokenizerBase, list[str]]:
    categories = json.loads((folder / "categories.json").read_text(encoding="utf-8"))
    config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    network = build(AutoModel.from_config(config, trust_remote_code=False), len(categories))
    load_model(network, folder / "network.safetensors")
    return network.to(best_device()).eval(), AutoTokenizer.from_pretrained(folder, trust_remote_code=False), categories
