"""Text from a device or a user stays text in every report."""

import shutil
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from tests.support.frameworks import framework
from tests.support.project import EMPTY_STRESS_TEST

pytestmark = pytest.mark.lab

NAME = "<script>]]>&\"'\x01\x1b[2J"
SPEAKS = r"""
    String text = "<script>]]>\1\33[2J";
    Thread.currentThread().setName(text);
    android.util.Log.w(text, "DisableMovingGC not found " + text + "</pre><img src=x>");
"""


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.seen = set()
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.seen |= {tag, *dict(attributes)}


def test_in_a_log_line_a_thread_name_and_a_build_name(project):
    aar = framework("repro", Backup={"start() {}": f"start() {{{SPEAKS}}}"})
    shutil.copy(aar, project.path / f"{NAME}.aar")
    project.write("test_it.py", EMPTY_STRESS_TEST)
    reports = ("--junitxml=all.xml", "--arthook-junit=each.xml", "--arthook-html=page.html")

    run = project.pytest("--device=lab", f"--build={NAME}.aar", *reports)

    assert list(run.outcomes.values()) == ["crashed"]
    assert "\x1b" not in run.output
    for name in ("all.xml", "each.xml"):
        failure = ElementTree.parse(project.path / name).find(".//failure")
        assert "thread <script>]]>" in failure.text
        assert "not found <script>]]>" in failure.text
    page = (project.path / "page.html").read_text()
    assert "thread &lt;script&gt;" in page
    assert not Tags(page).seen & {"script", "img", "src", "href", "link"}
