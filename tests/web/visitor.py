"""Uses the site as a browser would, without one."""

import json
import re


class Visitor:
    def __init__(self, app, name=None, password=""):
        self.client = app.test_client()
        if name:
            self.post("/sign-in", name=name, password=password)

    def get(self, address, status=200, **options):
        response = self.client.get(address, follow_redirects=True, **options)
        assert response.status_code == status, response.text
        return response.text

    def token(self):
        return re.search(r'name="csrf_token" value="([^"]+)"', self.get("/sign-in"))[1]

    def post(self, address, status=302, /, **fields):
        response = self.client.post(address, data=fields | {"csrf_token": self.token()})
        assert response.status_code == status, response.text
        return response

    def screen(self, name):
        return json.loads(re.search(r"data-state='([^']+)'", self.get(f"/annotate/screens/{name}"))[1])

    def save(self, name, action, *changes, status=200, pair_count=None):
        """Each change is an announcement, a story and its marks."""
        body = {
            "action": action,
            "changes": [{"announcement_id": a, "story_id": s, "marks": marks.split()} for a, s, marks in changes],
            "pair_count": pair_count or len(self.screen(name)["pairs"]),
        }
        response = self.client.post(f"/annotate/screens/{name}", json=body, headers={"X-CSRFToken": self.token()})
        assert response.status_code == status, response.text
