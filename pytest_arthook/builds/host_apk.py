"""Packs the agent and a build into a signed APK."""

import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pytest_arthook.builds.programs import compile_program
from pytest_arthook.core import progress, tools
from pytest_arthook.core.cache import cached, digest
from pytest_arthook.core.resources import device_app
from pytest_arthook.toolchain import jvm
from pytest_arthook.toolchain.android_tools import TIMEOUT_S, build_tool
from pytest_arthook.toolchain.jars import read_jar

RUNNER = "arthook.host.Runner"
# The key only has to exist: it signs nothing but these test apps.
_PASSWORD = "arthook"


@dataclass(frozen=True)
class HostApk:
    path: Path
    package: str


def host_apk(
    jars: Sequence[Path],
    victims: Path,
    libraries: Sequence[Path],
    *,
    abi: str = "",
    debuggable: bool,
    owner: str = "",
) -> HostApk:
    """Each content has a package name of its own, so one can never be taken for another."""

    def make(out: Path) -> None:
        progress.say("building the host APK")
        manifest = device_app("host", "AndroidManifest.xml").read_text(encoding="utf-8")
        manifest = manifest.replace("PACKAGE", package).replace(
            "DEBUGGABLE", str(debuggable).lower()
        )
        (out / "AndroidManifest.xml").write_text(manifest, encoding="utf-8")
        draft, aligned = out / "draft.apk", out / "aligned.apk"
        inputs = ("-M", out / "AndroidManifest.xml", "-I", jvm.manifest_resources())
        build_tool("aapt", "package", *inputs, "-F", draft)
        _add_contents(draft, [runner, *jars], victims, libraries, abi)
        # The installer extracts compressed libraries, so page size does not matter.
        build_tool("zipalign", "4", draft, aligned)
        sign(aligned, out / "host.apk")

    runner = compile_program([device_app("host", "Runner.java")]).jar
    # The rest are cache entries, whose paths stand for their contents.
    key = digest(
        device_app("host"),
        device_app("trap", "built"),
        *map(str, (debuggable, owner, *jars, victims, *libraries)),
    )
    package = f"arthook.host.h{key}"
    return HostApk(cached("apks", key, make) / "host.apk", package)


def sign(apk: Path, out: Path) -> None:
    key = ("--ks", _keystore(), "--ks-pass", f"pass:{_PASSWORD}")
    build_tool("apksigner", "sign", *key, "--out", out, apk)


def _add_contents(
    apk: Path, jars: Sequence[Path], victims: Path, libraries: Sequence[Path], abi: str
) -> None:
    entries = [entry for jar in jars for entry in read_jar(jar).items()]
    dexes = [data for name, data in entries if name.endswith(".dex")]
    contents = {
        name: data for name, data in entries if not name.endswith((".dex", "AndroidManifest.xml"))
    }
    contents |= {
        f"classes{number if number > 1 else ''}.dex": data for number, data in enumerate(dexes, 1)
    }
    contents |= {f"lib/{abi}/{path.name}": path.read_bytes() for path in libraries}
    with zipfile.ZipFile(apk, "a", zipfile.ZIP_DEFLATED) as archive:
        for name, data in {**contents, "assets/victims.dex": victims.read_bytes()}.items():
            archive.writestr(name, data)


def _keystore() -> Path:
    def make(out: Path) -> None:
        command: list[str | Path] = [
            jvm.jdk_tool("keytool"),
            "-genkeypair",
            "-keystore",
            out / "key.p12",
        ]
        command += [
            "-storepass",
            _PASSWORD,
            "-keyalg",
            "RSA",
            "-keysize",
            "2048",
            "-validity",
            "10000",
        ]
        tools.run([*command, "-alias", "arthook", "-dname", "CN=arthook"], timeout_s=TIMEOUT_S)

    return cached("apks", "key", make) / "key.p12"
