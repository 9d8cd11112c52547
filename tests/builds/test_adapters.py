"""Which adapter a build's classes call for."""

from pathlib import Path

import pytest

from pytest_arthook.builds.adapters import arthook_adapters
from pytest_arthook.toolchain.jars import write_jar

SANDHOOK = "s.Sand s.Sand$HookModeCallBack s.SandConfig s.w.Wrapper$HookEntity"
XPOSED = "x.XBridge x.XHook x.XHook$MethodHookParam"


@pytest.mark.parametrize(
    ("classes", "expected"),
    [
        ("org.lsposed.lsplant.Hooker", "lsplant"),
        ("my.Hooker my.Hooker$MethodCallback", "lsplant"),
        ("my.Hooker", None),
        ("lab.galaxy.yahfa.HookMain", "yahfa"),
        ("my.HookMain my.HookMain$Utils", "yahfa"),
        ("my.module.HookMain", None),
        (SANDHOOK, "sandhook"),
        (f"{SANDHOOK} {XPOSED} s.x.XposedCompat", "sandhook"),
        (f"org.lsposed.lsplant.Hooker {XPOSED}", "xposed"),
    ],
)
def test_the_first_that_fits(classes, expected):
    fitting = (x.name for x in arthook_adapters() if x.recognise(classes.split()) is not None)

    assert next(fitting, None) == expected


@pytest.mark.parametrize(
    ("module", "said"), [("lsplant", "Wrap it"), ("other", "no hook framework")]
)
def test_an_aar_with_only_a_cpp_api(project, module, said):
    classes, aar = Path(project.path, "classes.jar"), project.path / "library.aar"
    write_jar(classes, {})
    entries = {"classes.jar": classes.read_bytes(), f"prefab/modules/{module}/module.json": b"{}"}
    write_jar(aar, entries)

    assert project.arthook("check", aar, "--device=lab").refused(said)
