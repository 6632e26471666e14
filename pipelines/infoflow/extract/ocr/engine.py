"""Reads a picture of a page with RapidOCR, whichever way up it is. This runs in a child process."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import cv2
import numpy as np
import rapidocr
from PIL import Image

# Pixels along the page's longer side. Lines of ordinary print are found at the first, for a third of the cost.
COARSE_SIDE, FINE_SIDE = 1280, 2400
SMALL_PRINT_PIXELS = 18  # a line's height as the detector sees it
MIN_INK_FOUND = 0.6
MIN_CONFIDENCE = 0.5
TRIAL_LINES = 3
LEVEL_DEGREES = 1
BLUR_PIXELS = 0.9  # rejoins what black and white breaks, such as a small comma and its tail


@dataclass(frozen=True)
class Line:
    text: str
    confidence: float


@cache
def engine() -> Callable[..., Any]:
    """Given the models in its own wheel by path, so that it never looks for any to download."""
    models = Path(rapidocr.__file__).parent / "models"
    params: dict[str, object] = {
        f"{part}.model_path": str(next(models.glob(f"*{part.lower()}*.onnx"))) for part in ("Det", "Rec")
    }
    params |= {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    cv2.setNumThreads(1)
    # Pictures are sized and turned here: RapidOCR would turn each line by itself, and lose their order.
    params |= {"Global.use_cls": False, "Global.use_preprocess_img": False, "Det.limit_side_len": 32}
    return rapidocr.RapidOCR(params=params | {"Global.log_level": "error"})


def _boxes(image: np.ndarray) -> np.ndarray:
    """The corners of each run of text, clockwise. Small print runs together or is missed unless looked at closely."""
    coarse, fine = (min(1, side / max(image.shape)) for side in (COARSE_SIDE, FINE_SIDE))
    boxes = _detect(image, coarse)
    covered, ink = np.zeros_like(image), image < 128
    for box in boxes:
        cv2.fillConvexPoly(covered, box.astype(np.int32), (1,))
    is_small = len(boxes) and coarse * np.median(np.minimum(*_sides(boxes))) < SMALL_PRINT_PIXELS
    is_missed = covered[ink].sum() < MIN_INK_FOUND * ink.sum()
    return _detect(image, fine) if fine > coarse and (is_small or is_missed) else boxes


def _detect(image: np.ndarray, scale: float) -> np.ndarray:
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    found = engine()(small, use_det=True, use_rec=False).boxes
    return np.empty((0, 4, 2)) if found is None else found / scale


def _sides(boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.linalg.norm(boxes[:, 1] - boxes[:, 0], axis=1), np.linalg.norm(boxes[:, 3] - boxes[:, 0], axis=1)


def _read_box(image: np.ndarray, box: np.ndarray) -> Line:
    width, height = (max(1, round(side[0])) for side in _sides(box[None]))
    level = np.array([[0, 0], [width, 0], [0, height]], np.float32)
    transform = cv2.getAffineTransform(box[[0, 1, 3]].astype(np.float32), level)
    strip = cv2.warpAffine(image, transform, (width, height), borderMode=cv2.BORDER_REPLICATE)
    strip = cv2.GaussianBlur(strip, (0, 0), BLUR_PIXELS)
    found = engine()(strip, use_det=False, use_rec=True)
    return Line(found.txts[0].strip(), float(found.scores[0])) if found.txts else Line("", 0)


def _upright(image: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """The boxes with their corners starting at the text's own top left."""
    widths, heights = _sides(boxes)
    if heights.sum() > widths.sum():
        boxes, widths = np.roll(boxes, 1, axis=1), heights
    trial = np.argsort(-widths)[:TRIAL_LINES]

    def legibility(turned: np.ndarray) -> float:
        return float(np.mean([_read_box(image, box).confidence for box in turned[trial]]))

    return max((boxes, np.roll(boxes, 2, axis=1)), key=legibility)


def _direction(boxes: np.ndarray) -> np.ndarray:
    """The unit vector along which the text runs."""
    along = (boxes[:, 1] - boxes[:, 0]).sum(axis=0)
    return along / np.linalg.norm(along)


def _rows(boxes: np.ndarray) -> list[list[int]]:
    """The boxes' numbers in reading order, along the page's own slope."""
    along, centres = _direction(boxes), boxes.mean(axis=1)
    across, down, heights = centres @ along, centres @ [-along[1], along[0]], _sides(boxes)[1]
    rows: list[list[int]] = []
    for number in np.argsort(down):
        if rows and down[number] - down[rows[-1][0]] < min(heights[number], heights[rows[-1][0]]) / 2:
            rows[-1].append(number)
        else:
            rows.append([number])
    return [sorted(row, key=lambda number: across[number]) for row in rows]


def read_image(image: np.ndarray) -> tuple[str, float]:
    """The text of a greyscale picture, and the engine's mean confidence in a character of it."""
    boxes = _boxes(image)
    if not len(boxes):
        return "", 0
    boxes = _upright(image, boxes)
    across, down = _direction(boxes)
    if abs(slope := np.degrees(np.arctan2(down, across))) > LEVEL_DEGREES:  # the detector joins lines that slope
        image = np.asarray(Image.fromarray(image).rotate(slope, Image.Resampling.BILINEAR, expand=True, fillcolor=255))
        boxes = _boxes(image)
        if not len(boxes):
            return "", 0
    read = [[_read_box(image, boxes[number]) for number in row] for row in _rows(boxes)]
    kept = [[line for line in row if line.text and line.confidence >= MIN_CONFIDENCE] for row in read]
    confidences = [line.confidence for row in kept for line in row for _ in line.text]
    text = "\n".join(" ".join(line.text for line in row) for row in kept if row)
    return text, sum(confidences) / max(1, len(confidences))
