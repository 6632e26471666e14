"""Which DAG runs which of infoflow's stages, and how each stands to the others."""

from dataclasses import dataclass

PUBLISH = "publish"


@dataclass(frozen=True)
class Part:
    """One DAG's part of the pipeline."""

    name: str
    stages: tuple[str, ...]
    asset: str
    hands_to: tuple[str, ...]  # the stages whose pending work makes this DAG update its asset
    follows: tuple["Part", ...] = ()
    is_background: bool = False  # gives way to the other DAGs, and leads back to them

    @property
    def dag_id(self) -> str:
        return f"infoflow_{self.name}"


_FEATURES = ("pair", "analyse", "evidence", "features", "claims")
_MODELS = ("labels", "train", "score", PUBLISH)
_AFTER_LOADING = (*_FEATURES, *_MODELS, "ocr")

# Both sources are filtered by the universe, which `load_tables` reads.
ASX = Part("asx", ("load_tables", "load_asx", "merge", "extract"), "announcements", _AFTER_LOADING)
RNA = Part("rna", ("load_tables", "load_rna", "fold"), "stories", _AFTER_LOADING)
FEATURES = Part("features", _FEATURES, "features", (*_MODELS, "ocr"), follows=(ASX, RNA))
MODELS = Part("models", _MODELS, "published", ("ocr",), follows=(ASX, RNA, FEATURES))
# Scans that have candidate stories are read first, and their publish starts OCR on the rest.
OCR = Part("ocr", ("ocr", "extract"), "scans", _AFTER_LOADING, follows=(ASX, RNA, FEATURES, MODELS), is_background=True)
PARTS = (ASX, RNA, FEATURES, MODELS, OCR)
