from types import SimpleNamespace

import pytest
from execnet import XSpec

from pytest_arthook.plugin.distribution import IS_REMOTE, Distribution


@pytest.mark.parametrize(
    ("specification", "is_remote"),
    [
        ("popen", False),
        ("2*popen//python=python3", False),
        ("id=a//popen", False),
        ("popen//via=gateway", True),
        ("via=gateway//popen", True),
        ("ssh=popen-host", True),
        ("socket=127.0.0.1:8888//chdir=popen", True),
    ],
)
def test_which_workers_are_on_another_host(specification, is_remote):
    node = SimpleNamespace(workerinput={}, gateway=SimpleNamespace(spec=XSpec(specification)))

    Distribution(config=None, rig=None).pytest_configure_node(node)

    assert node.workerinput == {IS_REMOTE: is_remote}
