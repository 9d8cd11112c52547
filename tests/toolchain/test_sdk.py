"""Old and new SDKs and JDKs, in the mixes that users have."""

import shutil
import zipfile
from pathlib import Path

import pytest

from pytest_arthook.builds import host_apk
from pytest_arthook.builds.programs import agent_program, compile_texts
from pytest_arthook.core.cache import cache_root
from pytest_arthook.core.errors import BuildError
from pytest_arthook.toolchain import jvm
from pytest_arthook.toolchain.android_tools import build_tool
from pytest_arthook.toolchain.jars import read_jar, read_tree, write_jar
from pytest_arthook.toolchain.maven import maven_jars

# The newest in Maven that has the fault of the one in build-tools 34.0.0, which is not there.
OLD_D8 = "com.android.tools:r8:8.0.40"
# javac 21 and later give the constructor's hidden parameter an entry with no name.
INNER = "class Outer { Runnable r = () -> {}; Object o = new Object() {}; class Inner {} }"
MADE_BY_THE_JDK = ("adapters", "builds", "dex", "instrumenter", "java-api", "programs", "samples")


def jdk_version(home):
    return int((home / "release").read_text().partition('JAVA_VERSION="')[2][:2].strip('."'))


JDKS = {
    jdk_version(javac.parents[1]): javac.parents[1]
    for javac in Path("/usr/lib/jvm").glob("*/bin/javac")
    if (javac.parents[1] / "release").exists()
}
needs_a_new_jdk = pytest.mark.skipif(max(JDKS, default=0) < 21, reason="no JDK 21 or later here")


@pytest.fixture
def sdk(tmp_path, monkeypatch):
    (root := tmp_path / "sdk").mkdir()
    monkeypatch.setenv("ANDROID_HOME", str(root))
    monkeypatch.delenv("ANDROID_SDK_ROOT", raising=False)
    return root


def with_old_d8(sdk, version):
    (jar := sdk / "build-tools" / version / "lib/d8.jar").parent.mkdir(parents=True)
    return shutil.copy(maven_jars(OLD_D8)[0], jar)


def dexed(folder, monkeypatch, *javac_options):
    monkeypatch.setenv("JAVA_HOME", str(JDKS[max(JDKS)]))
    (source := folder / "Outer.java").write_text(INNER)
    jvm.javac([source], folder / "classes", (), *javac_options)
    write_jar(folder / "in.jar", read_tree(folder / "classes"))
    jvm.dex_jar([folder / "in.jar"], folder / "out.jar", [])
    return list(read_jar(folder / "out.jar"))


@needs_a_new_jdk
def test_an_old_d8_is_passed_over(sdk, tmp_path, monkeypatch):
    with_old_d8(sdk, "34.0.0")

    assert dexed(tmp_path, monkeypatch, ("--release", "8")) == ["classes.dex"]


@needs_a_new_jdk
@pytest.mark.slow
def test_where_it_is_the_only_one_it_does_for_our_java_and_is_named_for_a_users(
    sdk, tmp_path, monkeypatch
):
    def not_there(coordinates):
        raise BuildError(f"Maven cannot get {coordinates}")

    with_old_d8(sdk, "34.0.0")
    monkeypatch.setattr(jvm, "maven_jars", not_there)

    assert dexed(tmp_path, monkeypatch) == ["classes.dex"]
    with pytest.raises(BuildError, match=r"This d8 is too old.*build-tools 35"):
        dexed(tmp_path, monkeypatch, ("--release", "8"))


def test_a_new_sdks_d8_needs_no_download(sdk):
    with_old_d8(sdk, "34.0.0")

    assert with_old_d8(sdk, "36.0.0-rc1") == jvm.d8_jar()


@pytest.mark.slow
def test_aapt_is_not_given_a_platform_that_it_may_be_too_old_for(sdk, tmp_path):
    agent = agent_program()
    (platform := sdk / "platforms/android-35/android.jar").parent.mkdir(parents=True)
    with zipfile.ZipFile(platform, "w") as jar:
        stubs = read_jar(maven_jars(jvm.ANDROID_STUBS)[0])
        for name, data in {**stubs, "resources.arsc": b"of a newer format"}.items():
            jar.writestr(name, data)

    apk = host_apk.host_apk([agent.jar], agent.dex, [], debuggable=False, owner=str(tmp_path))

    assert "targetSdkVersion:'34'" in build_tool("aapt", "dump", "badging", apk.path)
    shutil.rmtree(apk.path.parent)


@pytest.mark.slow
@pytest.mark.parametrize("has_old_sdk", [False, True])
@pytest.mark.parametrize("version", sorted({17, max(JDKS, default=17)} & JDKS.keys()))
@pytest.mark.lab
def test_the_samples_get_their_verdicts(project, sdk, tmp_path, version, has_old_sdk):
    (cache := tmp_path / "cache").mkdir()
    for kind in cache_root().iterdir():
        if kind.name not in MADE_BY_THE_JDK:
            (cache / kind.name).symlink_to(kind)
    if has_old_sdk:
        with_old_d8(sdk, "34.0.0")
    settings = {"ARTHOOK_CACHE": cache, "JAVA_HOME": JDKS[version], "ANDROID_HOME": sdk}
    project.env.update({name: str(value) for name, value in settings.items()})

    words = ("--device=lab", "--victim=static", "--json")
    runs = [
        project.arthook("compare", "sample:repro", f"sample:{each}", *words)
        for each in ("fixed", "inert")
    ]

    assert [run.json["verdict"] for run in runs] == ["fixed", "not-fixed"], runs


def test_with_no_sdk_java_compiles_against_a_current_android(sdk, tmp_path):
    text = "class New { int api = android.os.Build.VERSION_CODES.UPSIDE_DOWN_CAKE; }"

    compile_texts([("New.java", text)], tmp_path / "new.jar", [])

    assert list(read_jar(tmp_path / "new.jar")) == ["New.class"]
    assert len(jvm.android_jars_for(['class Plain { String name = "android.os.Build"; }'])) == 1
