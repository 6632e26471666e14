import json
from importlib.util import find_spec

import pytest

from infoflow.claims.finnum import read_finnum
from infoflow.claims.model import recipe_for
from tests.claims.examples import chinese_rows, english_rows, rows_of, write
from tests.support import need

pytestmark = pytest.mark.slow
LONG = rows_of("We expect sales of $[47|1|money] million. In all profit rose [5|0|relative]%. " * 60)


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    """The folder of a tiny BERT with random weights."""
    need(find_spec("torch") and find_spec("transformers"), "the neural extra")
    import torch
    from transformers import BertConfig, BertModel, BertTokenizerFast

    folder = tmp_path_factory.mktemp("encoder")
    symbols = [*"0123456789.$%", *(f"##{digit}" for digit in range(10)), *sorted(set(chinese_rows()[0]["text"]))]
    words = "[PAD] [UNK] [CLS] [SEP] [MASK] in all sales profit costs rose to million we expect reckon on of"
    vocabulary = list(dict.fromkeys([*words.split(), *symbols]))
    (folder / "vocab.txt").write_text("\n".join(vocabulary), encoding="utf-8")
    BertTokenizerFast.from_pretrained(folder).save_pretrained(folder)
    torch.manual_seed(0)
    size = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(vocabulary), **size)).save_pretrained(folder)
    return folder


@pytest.mark.parametrize(("kind", "epochs"), [("wust", 12), ("encoder", 60)])
def test_a_network_learns_is_stored_and_predicts(infoflow, tmp_path, encoder, kind, epochs, monkeypatch):
    # A random encoder has more to learn than a pretrained one.
    monkeypatch.setattr("infoflow.claims.neural.encoder.ENCODER_RATE", 3e-3)
    monkeypatch.setattr("infoflow.claims.neural.encoder.HEAD_RATE", 1e-2)
    monkeypatch.setattr("infoflow.claims.neural.wust.RATE", 2e-3)
    monkeypatch.setattr("infoflow.claims.neural.wust.BATCH", 32)
    file = write(tmp_path / "train.json", english_rows()[:32])
    infoflow("claims", "train", file, "--model", kind, "--encoder", encoder, "--epochs", epochs)
    scores = json.loads(infoflow("claims", "evaluate", file, "--format", "json").stdout)
    assert scores["model_id"].startswith(f"{kind}-en-")
    assert scores["claim"]["macro_f1"] > 90
    assert scores["category"]["micro_f1"] > 70
    stored = {path.suffix for path in (infoflow.warehouse.root / "claims").rglob("*") if path.is_file()}
    assert stored <= {".json", ".txt", ".safetensors"}
    rows = json.loads(infoflow("claims", "predict", write(tmp_path / "long.json", LONG[-4:])).stdout)
    assert [row["offset_start"] for row in rows] == [row["offset_start"] for row in LONG[-4:]]


@pytest.mark.parametrize("kind", ["wust", "encoder"])
def test_an_interrupted_run_resumes_to_the_same_model(tmp_path, encoder, kind, monkeypatch):
    monkeypatch.setattr("infoflow.claims.neural.training.CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr("infoflow.claims.neural.training.REPORT_SECONDS", 0)
    examples = read_finnum(write(tmp_path / "zh.json", chinese_rows()[:6]), labelled=True).numerals
    recipe, checkpoint = recipe_for(kind, "zh", str(encoder), epochs=4), tmp_path / "checkpoint.pt"
    unbroken = recipe.fit(examples, checkpoint, print).predict(examples)

    def interrupt(message):
        if message.startswith("step 3"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        recipe.fit(examples, checkpoint, interrupt)
    messages = []
    assert recipe.fit(examples, checkpoint, messages.append).predict(examples).equals(unbroken)
    assert "resuming at step 2 of 4" in messages
    assert not checkpoint.exists()


def test_each_numeral_of_a_long_paragraph_gets_one_window(tmp_path, encoder):
    from infoflow.claims.neural.encoder import WINDOW_TOKENS, windows_of
    from infoflow.claims.neural.pretrained import fetch

    tokenizer = fetch(str(encoder))[1]
    windows = windows_of(read_finnum(write(tmp_path / "long.json", LONG), labelled=True).numerals, tokenizer)
    targets = [
        (row, tokenizer.decode(window.token_ids[start:end]))
        for window in windows
        for row, (start, end) in zip(window.rows, window.spans, strict=True)
    ]
    assert sorted(targets) == [(row, each["target_num"]) for row, each in enumerate(LONG)]
    assert 1 < len(windows) < 10
    assert max(len(window.token_ids) for window in windows) <= WINDOW_TOKENS


def test_the_papers_numeral_encoding(encoder):
    from infoflow.claims.neural.wust import TOKENS_BEFORE, digits_of

    digits = digits_of("4.5")
    assert digits.shape[1] == 11 + 7
    ones = [(token - TOKENS_BEFORE, place) for token, place in digits.nonzero().tolist()]
    assert ones == [(0, 4), (0, 11), (1, 10), (1, 12), (2, 5), (2, 13)]


def test_a_folder_with_no_encoder_is_explained(infoflow, tmp_path, encoder):
    file = write(tmp_path / "train.json", english_rows())
    error = infoflow("claims", "train", file, "--model", "encoder", "--encoder", tmp_path, status=2).stderr
    assert f"Cannot load the encoder {tmp_path}" in error
