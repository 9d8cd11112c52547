"""The built-in adapters, and the choice of one from the classes that a build holds."""

import re
import zipfile
from collections.abc import Collection, Iterable, Mapping

from pytest_arthook.builds.programs import read_source
from pytest_arthook.builds.spec import BuildSpec, Part
from pytest_arthook.core.errors import BuildError
from pytest_arthook.core.extensions import Adapter
from pytest_arthook.core.registry import Registry, hookimpl
from pytest_arthook.core.resources import device_app
from pytest_arthook.toolchain.maven import Coordinates

# The option that names an adapter, for a build that more than one can drive.
CHOICE = "adapter"


class NoAdapter(BuildError):
    """No adapter recognises a build."""


@hookimpl
def arthook_adapters() -> Iterable[Adapter]:
    """Xposed comes first: who adds Pine's xposed AAR to its core means to test that."""
    return [
        Adapter("xposed", device_app("adapters", "XposedAdapter.java"), _xposed, ("mode",)),
        Adapter("pine", device_app("adapters", "PineAdapter.java"), _pine_family, ("mode",)),
        Adapter("lsplant", device_app("adapters", "LSPlantAdapter.java"), _lsplant),
        Adapter("sandhook", device_app("adapters", "SandHookAdapter.java"), _sandhook),
        Adapter("yahfa", device_app("adapters", "YahfaAdapter.java"), _yahfa),
        Adapter("sample", device_app("adapters", "SampleAdapter.java"), _sample),
    ]


def choose_adapter(
    registry: Registry, spec: BuildSpec, classes: Collection[str]
) -> tuple[Adapter, str]:
    """The adapter, and its Java with this build's names in it."""
    offered = [
        each for each in registry.adapters() if spec.options.get(CHOICE, each.name) == each.name
    ]
    for adapter in offered:
        if (names := adapter.recognise(classes)) is None:
            continue
        if unknown := set(spec.options) - {CHOICE, *adapter.options}:
            takes = ", ".join(adapter.options) or "none"
            raise BuildError(
                f"the {adapter.name} adapter has no option {min(unknown)!r}; it takes {takes}"
            )
        return adapter, _renamed(read_source(adapter.source), names)
    if CHOICE not in spec.options and any(map(_is_bare_lsplant, spec.parts)):
        raise NoAdapter(
            f"{spec.source} is LSPlant's own AAR, which has only a C++ API. Wrap it in a JNI "
            "library with the Hooker class of LSPlant's tests, or test Aliuhook, which wraps it "
            "in the Xposed API. See docs/extending.md."
        )
    packages = sorted(
        {name.rpartition(".")[0] for name in classes}, key=lambda name: (len(name), name)
    )
    which = f"the {spec.options[CHOICE]!r}" if CHOICE in spec.options else "any"
    raise (BuildError if CHOICE in spec.options else NoAdapter)(
        f"{spec.source} holds no hook framework that {which} adapter knows (its "
        f"packages: {', '.join(packages[:3]) or 'none'}). There are adapters for: "
        f"{', '.join(each.name for each in registry.adapters())}. "
        "To add one, see docs/extending.md."
    )


def _is_bare_lsplant(part: Part) -> bool:
    if isinstance(part, Coordinates):
        return part.artifact.startswith("lsplant")
    if isinstance(part, str) or not zipfile.is_zipfile(part):
        return False
    with zipfile.ZipFile(part) as archive:
        return any(name.startswith("prefab/modules/lsplant") for name in archive.namelist())


def _renamed(source: str, names: Mapping[str, str]) -> str:
    if not names:
        return source
    return re.sub(rf"\b(?:{'|'.join(map(re.escape, names))})\b", lambda old: names[old[0]], source)


def _sample(classes: Collection[str]) -> Mapping[str, str] | None:
    return {} if "arthook.sample.Hooks" in classes else None


def _pine_family(classes: Collection[str]) -> Mapping[str, str] | None:
    """By the shape of its API, as forks rename the package and the entry class."""
    for entry in _outer_classes(classes, "CallFrame"):
        package = entry.rpartition(".")[0]
        configs = sorted(
            (
                name
                for name in classes
                if re.fullmatch(rf"{re.escape(package)}\.(?!Build)\w*Config", name)
            ),
            key=lambda name: (name != f"{entry}Config", name),
        )
        callbacks = [name for name in _outer_classes(classes, "Unhook") if name.startswith(package)]
        callbacks = [name for name in callbacks if f"{name}$MethodHookParam" not in classes]
        if f"{entry}$HookRecord" in classes and configs and callbacks:
            return {
                "top.canyie.pine.Pine": entry,
                "top.canyie.pine.PineConfig": configs[0],
                "top.canyie.pine.callback.MethodHook": callbacks[0],
            }
    return None


def _lsplant(classes: Collection[str]) -> Mapping[str, str] | None:
    for hooker in _named(classes, "Hooker"):
        package = hooker.rpartition(".")[0]
        if f"{hooker}$MethodCallback" in classes or "lsplant" in package:
            return {
                "org.lsposed.lsplant.Hooker": hooker,
                "org.lsposed.lsplant.LSPTest": f"{package}.LSPTest",
            }
    return None


def _sandhook(classes: Collection[str]) -> Mapping[str, str] | None:
    wrappers = _outer_classes(classes, "HookEntity")
    for entry in _outer_classes(classes, "HookModeCallBack") if wrappers else ():
        if f"{entry}Config" in classes:
            return {
                "com.swift.sandhook.SandHook": entry,
                "com.swift.sandhook.SandHookConfig": f"{entry}Config",
                "com.swift.sandhook.wrapper.HookWrapper": wrappers[0],
            }
    return None


def _yahfa(classes: Collection[str]) -> Mapping[str, str] | None:
    """Xposed modules often have a HookMain too, so a fork needs one more sign."""
    for entry in _named(classes, "HookMain"):
        package = entry.rpartition(".")[0]
        signs = (f"{entry}$Utils", f"{package}.HookInfo", f"{package}.HookAnnotation")
        if "yahfa" in package.lower() or any(sign in classes for sign in signs):
            return {"lab.galaxy.yahfa.HookMain": entry}
    return None


def _xposed(classes: Collection[str]) -> Mapping[str, str] | None:
    if _sandhook(classes) and _named(classes, "XposedCompat"):
        # Its Xposed layer needs an app's Context, and a dex library that it does not bring.
        return None
    for callback in _outer_classes(classes, "MethodHookParam"):
        package = re.escape(callback.rpartition(".")[0])
        if bridges := sorted(
            name for name in classes if re.fullmatch(rf"{package}\.\w*Bridge", name)
        ):
            return {
                "de.robv.android.xposed.XposedBridge": bridges[0],
                "de.robv.android.xposed.XC_MethodHook": callback,
                **(_pine_family(classes) or {}),
            }
    return None


def _named(classes: Collection[str], simple_name: str) -> list[str]:
    return sorted(name for name in classes if name.endswith(f".{simple_name}"))


def _outer_classes(classes: Collection[str], inner: str) -> list[str]:
    return sorted(name.rpartition("$")[0] for name in classes if name.endswith(f"${inner}"))
