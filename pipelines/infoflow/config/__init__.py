"""The settings in `infoflow.toml`: typed, frozen, and with unknown keys refused."""

import tomllib
from pathlib import Path

from pydantic import ValidationError

from infoflow.config.claims import Claims
from infoflow.config.extract import Extract, Ocr
from infoflow.config.gates import Gates
from infoflow.config.ingest import Exchange, Limits, Listing
from infoflow.config.model import Model, Pairing
from infoflow.config.section import Section
from infoflow.errors import InputError

DEFAULT_FILE = Path("infoflow.toml")


class Config(Section):
    exchange: Exchange = Exchange()
    listing: Listing = Listing()
    limits: Limits = Limits()
    extract: Extract = Extract()
    ocr: Ocr = Ocr()
    pairing: Pairing = Pairing()
    model: Model = Model()
    claims: Claims = Claims()
    gates: Gates = Gates()


def read_config(path: Path | None) -> Config:
    if path is None and not DEFAULT_FILE.exists():
        return Config()
    path = path or DEFAULT_FILE
    try:
        return Config.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8, as TOML must be. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    except ValidationError as error:
        problems = [
            ".".join(map(str, each["loc"])) + ": " + each["msg"].replace("Extra inputs are not permitted", "unknown")
            for each in error.errors()
        ]
        raise InputError(f"{path}: {'; '.join(problems)}") from None
