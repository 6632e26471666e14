"""Renders a validation with Great Expectations' own Data Docs renderer and templates. Slow to import.

Stock pages load scripts, styles and a logo from outside hosts, and write table cells unescaped. So only the body
is taken, every plain value is escaped on its way in, and the result is stripped of anything active.
"""

import json
from functools import cache
from typing import Any

import jinja2
import nh3
from great_expectations.core import ExpectationSuiteValidationResultSchema, RunIdentifier
from great_expectations.render.renderer import ValidationResultsPageRenderer
from great_expectations.render.view import DefaultJinjaPageView
from markupsafe import Markup, escape

_TEMPLATES = {
    "page.j2": "{% for section in sections %}{% set section_loop = loop %}{% include 'section.j2' %}{% endfor %}",
    # The stock one needs Bootstrap's script.
    "collapse.j2": """<details><summary>{{ content_block.collapse_toggle_link | render_content_block }}</summary>
        {{ content_block.collapse | render_content_block }}</details>""",
}
_TAGS = "div span p h5 h6 i strong code pre br ul li table thead tbody tr th td details summary"
_CLEANER = nh3.Cleaner(tags=set(_TAGS.split()), attributes={"*": {"class", "hidden"}})


def _as_text(block: Any) -> Any:
    if isinstance(block, list):
        return [_as_text(each) for each in block]
    is_markup = isinstance(block, dict) and "content_block_type" in block
    return block if is_markup or block is None else str(escape(block))


class _View(DefaultJinjaPageView):
    def __init__(self) -> None:
        super().__init__()
        assert self.env.loader
        self.env.loader = jinja2.ChoiceLoader([jinja2.DictLoader(_TEMPLATES), self.env.loader])

    @jinja2.pass_context
    def render_content_block(self, jinja_context: Any, content_block: Any, *others: Any, **options: Any) -> Any:
        return super().render_content_block(jinja_context, _as_text(content_block), *others, **options)


@cache
def _view() -> _View:
    return _View()


def render(report: str, partition: str, run_id: str, judged_at: str) -> Markup:
    """`report` is the JSON that the ledger keeps."""
    result = ExpectationSuiteValidationResultSchema().load(json.loads(report))
    version = result.meta.get("great_expectations_version")
    # Great Expectations tries to read a bare id as a time, and crashes on one whose end looks like a wild offset.
    result.meta = {"great_expectations_version": version, "run_id": RunIdentifier(f"run {run_id}", judged_at)}
    result.meta["batch_spec"] = {"data_asset_name": partition}
    return Markup(_CLEANER.clean(_view().render(ValidationResultsPageRenderer().render(result))))
