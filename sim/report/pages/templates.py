"""Fill in a page's template."""

import base64
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader


def render_page(template: str, **facts: Any) -> str:
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
    templates.filters["base64"] = lambda image: base64.b64encode(image).decode()
    return templates.get_template(template).render(**facts)
