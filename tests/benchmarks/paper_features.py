"""Times the paper's feature families against the tuned baseline script, on the same pairs.

    python -m tests.benchmarks.paper_features DUMPS BASELINE_PYTHON BASELINE_SCRIPT

Both clocks start with the documents' text in memory and the libraries imported, and stop when every pair has the 18
families of the best sets. The pipeline stores sentences once for all its stages; here they are split again, inside our
time. Ours also covers binning the similarity scores, which the baseline leaves until later.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import polars as pl

from infoflow.extract.stage import ANNOUNCEMENT_TEXTS, ANNOUNCEMENTS
from infoflow.features.pair import PAIRS
from infoflow.features.paper.build import build_features
from infoflow.features.paper.families import IN_A_BEST_SET
from infoflow.features.paper.timing import IS_WITHIN_CUT_OFF
from infoflow.ingest.tables import STORIES
from infoflow.stages import STAGES
from infoflow.text import punkt
from infoflow.text.sentences import split_sentences
from tests.support import Dumps, Infoflow

TARGET = 8
REPEATS = 3


def load(dumps, folder):
    infoflow = Infoflow(folder)
    names = list(STAGES)
    infoflow.run_stages(Dumps(dumps), *names[: names.index("pair") + 1])
    pairs = infoflow.stored(PAIRS.name).filter(IS_WITHIN_CUT_OFF)
    announcements = (
        infoflow.stored(ANNOUNCEMENTS.name)
        .join(pairs, on="announcement_id", how="semi")
        .join(infoflow.stored(ANNOUNCEMENT_TEXTS.name), on="announcement_id", how="left")
        .select(document_id="announcement_id", title="title", body="text")
    )
    stories = (
        infoflow.stored(STORIES.name)
        .join(pairs, on="story_id", how="semi")
        .select(document_id="story_id", title="title", alerts=pl.col("alerts").list.join("\n\n"), body="body")
    )
    return pairs, announcements, stories, infoflow.context().config.exchange.zone.key


def sentences_of(documents):
    parts = documents.unpivot(index="document_id", variable_name="part", value_name="text")
    return split_sentences(parts.sort("document_id", maintain_order=True)).lazy()


def time_ours(pairs, announcements, stories, zone):
    """Wall and CPU seconds."""
    punkt.ends_sentence.cache_clear()
    started, cpu_started = time.perf_counter(), time.process_time()
    features = build_features(pairs, sentences_of(announcements), sentences_of(stories), zone, IN_A_BEST_SET)
    features.fit_scaling(features.pairs)
    return time.perf_counter() - started, time.process_time() - cpu_started


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dumps", type=Path)
    parser.add_argument("baseline_python", type=Path)
    parser.add_argument("baseline_script", type=Path)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        pairs, *documents = load(options.dumps.resolve(), folder)
    punkt.ends_sentence("Ltd. Next")  # imports NLTK
    wall, cpu = map(statistics.median, zip(*(time_ours(pairs, *documents) for _ in range(REPEATS)), strict=True))

    command = [options.baseline_python, options.baseline_script, options.dumps, "--tuned"]
    baseline = json.loads(subprocess.run(command, capture_output=True, check=True, text=True).stdout.splitlines()[-1])
    seconds = baseline["seconds"]["features"]
    print(f"baseline --tuned: {baseline['pairs']} pairs in {seconds:.2f} s")
    print(f"infoflow:         {len(pairs)} pairs in {wall:.2f} s ({cpu:.2f} s of CPU), the median of {REPEATS}")
    print(f"{seconds / wall:.1f} times as fast; the target is {TARGET}")


if __name__ == "__main__":
    main()
