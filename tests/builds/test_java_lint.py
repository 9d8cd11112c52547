"""javac -Xlint on all of our Java."""

import pytest

from pytest_arthook.builds.archives import unpack
from pytest_arthook.builds.dex_parts import DEX2JAR
from pytest_arthook.builds.instrumenter import ASM
from pytest_arthook.builds.junit_suite import JUNIT
from pytest_arthook.builds.programs import agent_program
from pytest_arthook.builds.samples import LAYERS, sample_layers
from pytest_arthook.core.resources import device_app
from pytest_arthook.lab import libcore
from pytest_arthook.lab.art14 import JAVASSIST
from pytest_arthook.lab.framework import phone_jar
from pytest_arthook.lab.spec import ART_10
from pytest_arthook.scenarios.shapes import shapes_source
from pytest_arthook.toolchain import jvm
from pytest_arthook.toolchain.maven import maven_jars
from pytest_arthook.toolchain.versions import MAVEN_ARTIFACT
from tests.support.field import field_aar
from tests.support.frameworks import framework
from tests.support.project import ROOT

# `path` is about jars that libraries name in their manifests.
STRICT = ("-Xlint:all,-options,-path", "-Werror")


def java_in(*folders):
    """A later folder's file replaces an earlier one's of the same path."""
    files = ((x.relative_to(each), x) for each in folders for x in each.rglob("*.java"))
    return list(dict(files).values())


def lint(out, sources, classpath, options=("--release", "8")):
    jvm.javac(sources, out, classpath, (*options, *STRICT))
    return list(out.rglob("*.class"))


def test_the_agent_and_what_runs_on_it(tmp_path):
    folders = [*map(device_app, ("agent", "victims", "scenarios", "generated", "host", "junit"))]
    sources = java_in(*folders, shapes_source().parent, ROOT / "examples", ROOT / "benchmarks")
    sources += java_in(ROOT / "tests/users_code")
    sample = unpack([framework("rooted")]) / "classes.jar"

    assert lint(tmp_path, sources, [sample, *maven_jars(JUNIT), jvm.android_jar()])


def test_the_adapters(tmp_path):
    forks = unpack([field_aar()]) / "classes.jar"
    names = {
        "top.canyie.pine.callback.MethodHook": "org.example.oak.OakHook",
        "top.canyie.pine.Pine": "org.example.oak.Oak",
        "de.robv.android.xposed.XposedBridge": "org.example.ash.AshBridge",
        "de.robv.android.xposed.XC_MethodHook": "org.example.ash.AshHook",
        "com.swift.sandhook.wrapper.HookWrapper": "org.example.dune.DuneWrapper",
        "com.swift.sandhook.SandHook": "org.example.dune.Dune",
        "lab.galaxy.yahfa": "org.example.yahfa",
    }
    for source in java_in(device_app("adapters")):
        text = source.read_text()
        for old, new in names.items():
            text = text.replace(old, new)
        (tmp_path / source.name).write_text(text)

    assert lint(tmp_path / "out", java_in(tmp_path), [agent_program().classes, forks])


@pytest.mark.parametrize("name", LAYERS)
def test_the_sample(tmp_path, name):
    sources = java_in(*sample_layers(name))
    sources += java_in(ROOT / "tests/frameworks") if name == "fixed" else []

    assert lint(tmp_path, sources, [jvm.android_jar()])


def test_the_host_tools(tmp_path):
    folders = map(device_app, ("instrumenter", "lab/art14", "translator", "versions"))
    jars = [jar for each in (ASM, DEX2JAR, JAVASSIST, MAVEN_ARTIFACT) for jar in maven_jars(each)]

    assert lint(tmp_path, java_in(*folders, ROOT / "tests/support"), jars, ("--release", "11"))


@pytest.mark.lab
def test_the_labs_framework(tmp_path):
    options = ("-source", "8", "-target", "8", "-bootclasspath", str(libcore.classes()))

    assert lint(tmp_path, java_in(device_app("lab/framework"), ROOT / "tests/peer"), [], options)


@pytest.mark.lab
def test_the_programs_that_try_the_lab(tmp_path):
    options = ("--release", "8", "-Xlint:-classfile")

    assert lint(tmp_path, java_in(ROOT / "tests/lab"), [phone_jar(ART_10)], options)
