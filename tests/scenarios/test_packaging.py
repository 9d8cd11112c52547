import pytest

from pytest_arthook.builds.build import Build
from pytest_arthook.builds.spec import parse_build
from pytest_arthook.results.judge import judge
from pytest_arthook.rig.registry import load_registry
from pytest_arthook.scenarios.packaging import check_packaging
from tests.support.frameworks import framework, repacked, with_small_pages, without

X86_64, ARM64 = "jni/x86_64/libsample.so", "jni/arm64-v8a/libsample.so"


@pytest.mark.parametrize(
    ("change", "outcome", "said"),
    [
        (lambda entries: None, "passed", "abis=arm64-v8a,x86_64"),
        (without("jni/"), "skipped", "no native library"),
        (with_small_pages, "bad-package", "aligned to 4096 bytes"),
        (lambda e: e.update({ARM64: e[X86_64]}), "bad-package", "built for EM_X86_64"),
        (lambda e: e.update({ARM64: b"text"}), "bad-package", "is no ELF library"),
        (lambda e: e.update({"jni/x86_64/libb.so": e[X86_64]}), "bad-package", "is missing"),
        (lambda e: e.update({"jni/x86/a.so": e.pop(X86_64)}), "bad-package", "but not x86_64"),
        (lambda e: e.update({"jni/arm64/a.so": b""}), "bad-package", "no ABI that Android knows"),
    ],
)
def test_packaging(tmp_path, change, outcome, said):
    repacked(framework("rooted"), tmp_path / "a.aar", change)

    result = check_packaging(Build(parse_build("a.aar", tmp_path), load_registry()))

    judged = judge(result)
    assert judged.outcome == outcome
    assert any(said in text for text in (judged.detail, *(x.summary for x in result.findings)))
