"""Fills the templates of the HTML pages. Text from a device or a user stays text."""

import re
from pathlib import Path

import jinja2

from pytest_arthook.core.text import printable

# What is near the start of each page.
PAGE_HEAD = re.compile(rb"(?s)\A\s*<!doctype html>.*<title>arthook (report|scoreboard)</title>")


def fill(template: str, **values: object) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    return printable(templates.get_template(template).render(values))
