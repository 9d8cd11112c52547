"""A scenario passes only where it has seen what it needs, and runs wherever that is there."""

import json

import pytest

from pytest_arthook.builds.programs import agent_program, compile_texts
from pytest_arthook.core.resources import device_app
from pytest_arthook.devices.device import Device
from pytest_arthook.devices.server import AdbServer
from pytest_arthook.lab.running import SERIAL
from pytest_arthook.toolchain import jvm
from tests.support.frameworks import framework
from tests.support.project import wait_until

# As an app sees it.
HIDING_RUNTIME = """
    package dalvik.system;
    public class VMRuntime { public static VMRuntime getRuntime() { return new VMRuntime(); } }
"""
ASKS = """
    public class Asks {
        public static void main(String[] words) throws Exception {
            for (String flag : words) {
                System.setProperty("arthook.debuggable", flag);
                Object scenario = new arthook.scenarios.Debuggable();
                java.lang.reflect.Field was = scenario.getClass().getDeclaredField("wasDebuggable");
                was.setAccessible(true);
                System.out.println(was.get(scenario));
            }
        }
    }
"""


def test_debuggable_goes_by_the_apps_flag_where_art_hides_its_own(tmp_path):
    files = [device_app("scenarios", f"{name}.java") for name in ("Debuggable", "Kinds", "Cases")]
    texts = [(file.name, file.read_text()) for file in files]
    texts += [("VMRuntime.java", HIDING_RUNTIME), ("Asks.java", ASKS)]
    agent = agent_program().classes
    compile_texts(texts, tmp_path / "asks.jar", [agent], is_ours=True)

    said = jvm.java([tmp_path / "asks.jar", agent], "Asks", ["true", "false"])

    assert said.split() == ["true", "false"]


@pytest.mark.art14
@pytest.mark.parametrize(
    ("options", "outcome"),
    # With debug information ART grows its cache and never collects it, much as ART 15 does.
    [("", "passed"), ("-Xcompiler-option --generate-debug-info", "skipped")],
    ids=["collected", "only grown"],
)
def test_jit_cache_must_see_code_freed(project, options, outcome):
    lab = project.start_arthook("lab", "start", "lab:art14", "--json")
    project.at_the_end.callback(lambda: (lab.press_ctrl_c(), lab.wait()))
    wait_until(lambda: lab.output.endswith("}\n"))
    project.env["ADB_SERVER_SOCKET"] = address = json.loads(lab.output)["adb_server_socket"]
    Device(AdbServer(address), SERIAL).shell(f"echo 'defaults+=\" {options}\"' >> /dev/vm")

    run = project.arthook("check", framework("rooted"), "--scenario=jit-cache", "--json")

    [result] = run.json["scenarios"]
    assert result["outcome"] == outcome, run
    assert ("freed none" in result["detail"]) == (outcome == "skipped")
    assert (result["evidence"].get("methods_freed", 0) > 0) == (outcome == "passed")
