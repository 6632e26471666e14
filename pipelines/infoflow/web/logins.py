"""Who may sign in. Only salted hashes of passwords are kept, in a file that only its owner can read."""

import json
import secrets
from pathlib import Path

from pydantic import BaseModel
from werkzeug.security import check_password_hash, generate_password_hash

from infoflow.errors import InputError
from infoflow.warehouse.store import Warehouse, move_into_place

MIN_PASSWORD_LENGTH = 10
MAX_NAME_LENGTH = 80


class Login(BaseModel):
    name: str
    password_hash: str
    is_lead: bool


def clean_name(typed: str) -> str:
    name = " ".join(typed.split())
    if not name or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise InputError(f"A name takes 1 to {MAX_NAME_LENGTH} printable characters.")
    return name


def _write_private(warehouse: Warehouse, target: Path, text: str) -> None:
    with warehouse.scratch() as path:
        path.touch(mode=0o600)
        path.write_text(text, encoding="utf-8")
        move_into_place(path, target)


def session_key(warehouse: Warehouse) -> str:
    """Kept on disk, so that a page that was open before a restart can still save."""
    path = warehouse.root / "web" / "session.key"
    with warehouse.lock("logins"):
        if not path.exists():
            _write_private(warehouse, path, secrets.token_hex(32))
        return path.read_text(encoding="utf-8")


class Logins:
    def __init__(self, warehouse: Warehouse) -> None:
        self.warehouse = warehouse
        self._path = warehouse.root / "web" / "logins.json"

    def all(self) -> dict[str, Login]:
        stored = json.loads(self._path.read_bytes()) if self._path.exists() else []
        return {each["name"]: Login(**each) for each in stored}

    def add(self, name: str, password: str, is_lead: bool) -> None:
        if len(password) < MIN_PASSWORD_LENGTH:
            raise InputError(f"A password takes at least {MIN_PASSWORD_LENGTH} characters.")
        login = Login(name=clean_name(name), password_hash=generate_password_hash(password), is_lead=is_lead)
        with self.warehouse.lock("logins"):
            self._save(self.all() | {login.name: login})

    def remove(self, name: str) -> None:
        with self.warehouse.lock("logins"):
            logins = self.all()
            if logins.pop(name, None) is None:
                raise InputError(f"There is no login named {name}. There are: {', '.join(logins) or 'none'}.")
            self._save(logins)

    def check(self, name: str, password: str) -> Login | None:
        login = self.all().get(name)
        if login is None:
            generate_password_hash(password)  # an unknown name takes as long as a wrong password
        return login if login and check_password_hash(login.password_hash, password) else None

    def _save(self, logins: dict[str, Login]) -> None:
        _write_private(self.warehouse, self._path, json.dumps([login.model_dump() for login in logins.values()]))
