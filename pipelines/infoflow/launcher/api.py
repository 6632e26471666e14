"""The local Airflow's REST API."""

import json
from contextlib import closing
from http.client import HTTPConnection
from typing import Any

from infoflow.launcher.processes import LOOPBACK

USER = "admin"


class Api:
    """Through http.client, which never sends the password to a proxy."""

    def __init__(self, port: int, password: str) -> None:
        self.port = port
        self.password = password
        self.address = f"http://{LOOPBACK}:{port}"
        self._token = ""

    def __call__(self, path: str, body: Any = None, method: str | None = None) -> Any:
        """A GET, or with a body a POST. `path` is what follows `/api/v2/`."""
        if not self._token:
            self._token = self._send("POST", "/auth/token", {"username": USER, "password": self.password})[
                "access_token"
            ]
        return self._send(method or ("GET" if body is None else "POST"), f"/api/v2/{path}", body)

    def _send(self, method: str, path: str, body: Any) -> Any:
        headers = {"Content-Type": "application/json", "Accept": "application/json"}
        if self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        with closing(HTTPConnection(LOOPBACK, self.port, timeout=120)) as connection:
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            response = connection.getresponse()
            content = response.read()
        if response.status >= 400:
            raise OSError(f"Airflow answered {method} {path} with {response.status}: {content.decode()}")
        return json.loads(content) if content else None
