import json
import subprocess
import sys

import polars as pl
import pytest

from infoflow.claims.metrics import f1_scores
from tests.claims.examples import chinese_rows, english_rows, rows_of, write

RECKON = rows_of("Sales rose [9|0|relative]% in [2020.|0|date] We reckon on profit of $[88|1|money] million.")


def unlabelled(rows):
    return [{name: value for name, value in row.items() if name not in ("claim", "category")} for row in rows]


def predict(infoflow, path, *options):
    return json.loads(infoflow("claims", "predict", path, *options).stdout)


def test_a_trained_model_replaces_the_starter_and_labels_rows_in_order(infoflow, tmp_path):
    asked = write(tmp_path / "test.json", unlabelled(RECKON[::-1]))
    untrained = infoflow("claims", "predict", asked)
    assert "Model: starter" in untrained.stderr
    assert [row["claim"] for row in json.loads(untrained.stdout)] == [0, 0, 0]

    infoflow("claims", "train", write(tmp_path / "train.json", english_rows()))
    rows = predict(infoflow, asked)
    assert [{name: row[name] for name in RECKON[0]} for row in rows] == RECKON[::-1]
    assert predict(infoflow, asked, "--model", "starter")[0]["claim"] == 0

    infoflow("claims", "use", "starter")
    assert predict(infoflow, asked)[0]["claim"] == 0
    assert predict(infoflow, asked, "--model", "fast") == rows


def test_predictions_ignore_the_labels_in_the_file(infoflow, tmp_path):
    wrong = [row | {"claim": "?", "category": None} for row in RECKON]
    assert predict(infoflow, write(tmp_path / "a.json", wrong)) == predict(infoflow, write(tmp_path / "b.json", RECKON))


def test_training_twice_gives_one_model(infoflow, tmp_path):
    file = write(tmp_path / "train.json", english_rows())
    assert infoflow("claims", "train", file).stdout == infoflow("claims", "train", file).stdout
    assert infoflow("claims", "models").stdout.count("fast-en-") == 1
    assert "trained on this file" in infoflow("claims", "evaluate", file).stderr


@pytest.mark.parametrize("categories", [{"money"}, {"money", "date"}])
def test_training_on_few_categories(infoflow, tmp_path, categories):
    file = write(tmp_path / "train.json", [row for row in english_rows() if row["category"] in categories])
    infoflow("claims", "train", file)
    assert json.loads(infoflow("claims", "evaluate", file, "--format", "json").stdout)["category"]["micro_f1"] == 100


def test_a_chinese_model_serves_only_chinese(infoflow, tmp_path):
    chinese = write(tmp_path / "zh.json", chinese_rows())
    assert "The pipeline keeps starter" in infoflow("claims", "train", chinese).stdout
    assert [row["claim"] for row in predict(infoflow, chinese)] == [row["claim"] for row in chinese_rows()]
    assert "Model: fast-zh-" in infoflow("claims", "predict", chinese).stderr
    assert "Model: starter" in infoflow("claims", "predict", write(tmp_path / "en.json", RECKON)).stderr
    assert "no claims model fast for the language en" in infoflow("claims", "use", "fast", status=2).stderr


def test_evaluate_gives_figures_worked_by_hand(infoflow, tmp_path):
    rows = rows_of("Sales rose [9|0|relative]% and costs fell [2|0|relative]%. We expect $[88|1|money] million.")
    scores = infoflow("claims", "evaluate", write(tmp_path / "a.json", rows + RECKON[2:]), "--format", "json").stdout
    # The starter misses one claim of two: F1 is 2/3 for claims and 4/5 for facts.
    assert json.loads(scores)["claim"] == pytest.approx({"micro_f1": 75, "macro_f1": 100 * (2 / 3 + 4 / 5) / 2})


def test_a_class_that_is_only_predicted_counts_in_macro_f1():
    assert f1_scores(pl.Series(["a", "a"]), pl.Series(["a", "b"]))["macro_f1"] == pytest.approx(100 / 3)


def test_the_end_of_a_long_paragraph_is_read(infoflow, tmp_path):
    rows = rows_of("Trading was steady 😀. " * 3000 + "Sales rose [4|0|relative]%. We expect $[8|1|money] million.")
    assert [row["claim"] for row in predict(infoflow, write(tmp_path / "a.json", rows))] == [0, 1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows(infoflow, tmp_path, encoding):
    saved = tmp_path / "saved.json"
    saved.write_text(json.dumps(chinese_rows(), ensure_ascii=False, indent=1), encoding=encoding, newline="\r\n")
    assert predict(infoflow, saved) == predict(infoflow, write(tmp_path / "clean.json", chinese_rows()))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (RECKON[0] | {"offset_start": 10, "offset_end": 11}, "the target '9' is not at offsets 10 to 11"),
        (RECKON[0] | {"offset_end": 900}, "offsets 11 to 900 are not a stretch of its text"),
        (RECKON[0] | {"offset_end": 3}, "offsets 11 to 3 are not a stretch"),
        (RECKON[0] | {"offset_start": -1}, "offset_start is -1"),
        (RECKON[0] | {"offset_start": "soon"}, "offset_start is 'soon'"),
        (RECKON[0] | {"target_num": " "}, "it has no digit"),
        (RECKON[0] | {"paragraph": None}, "paragraph is None"),
        (RECKON[0] | {"claim": 2}, "claim is 2"),
        (unlabelled(RECKON)[0], "it has no claim"),
        (chinese_rows()[0] | {"offset": 0}, "the target '3.2' is not at offsets 0 to 3"),
        ({"sentence": "Up 9%", "number": "9"}, "unknown layout, with the fields sentence, number"),
        ("Up 9%", "unknown layout"),
    ],
)
def test_a_bad_row_is_named(infoflow, tmp_path, row, message):
    error = infoflow("claims", "train", write(tmp_path / "bad.json", [*RECKON, row]), status=2).stderr
    assert "bad.json, row 4: " in error
    assert message in error


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"[]", "has no rows"),
        (b"", "not valid JSON"),
        (b'{"a": 1}\n{"a": 2}', "line 2"),
        ('["營收"]'.encode("big5"), "not UTF-8"),
        (json.dumps(RECKON[:2]).encode(), "only one kind"),
    ],
)
def test_an_unusable_file_is_explained(infoflow, tmp_path, content, message):
    (tmp_path / "bad.json").write_bytes(content)
    assert message in infoflow("claims", "train", tmp_path / "bad.json", status=2).stderr


def test_a_neural_model_without_its_extra_says_what_to_install(infoflow, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "infoflow.claims.neural.wust", raising=False)
    error = infoflow("claims", "train", write(tmp_path / "a.json", RECKON), "--model", "wust", status=2).stderr
    assert "infoflow[neural]" in error


def test_prediction_imports_no_heavy_library(infoflow, tmp_path):
    infoflow("claims", "train", write(tmp_path / "train.json", english_rows()))
    script = """
import sys, pathlib, polars
from infoflow.claims.registry import Registry, Warehouse
registry = Registry(Warehouse(pathlib.Path(sys.argv[1])))
place = dict(offset_start=3, offset_end=4, sentence_start=0, sentence_end=5)
registry.load(registry.current("en")).predict(polars.DataFrame([place | dict(text="Up 9%", unit="percent")]))
print({"sklearn", "scipy", "torch"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", script, infoflow.warehouse.root], text=True) == "set()\n"
