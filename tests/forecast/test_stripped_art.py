import pytest

from tests.support.arts import reading_only_symtab

pytestmark = pytest.mark.lab


def stripped(project, build, lab="lab"):
    run = project.arthook("check", build, f"--device={lab}", "--scenario=stripped-art", "--json")
    return run.json["scenarios"][0]


@pytest.mark.parametrize("lab", ["lab", pytest.param("lab:art14", marks=pytest.mark.art14)])
def test_a_resolver_of_exports_passes(project, lab):
    result = stripped(project, "sample:rooted", lab)

    assert result["outcome"] == "passed", result["text"]
    assert result["evidence"]["names_found"] >= 5


def test_a_resolver_that_reads_only_symtab_fails(project):
    result = stripped(project, reading_only_symtab())

    assert result["outcome"] == "failed-to-start", result["text"]
    assert "not seen to find: art::GetMethodShorty" in result["text"]
