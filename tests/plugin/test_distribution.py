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


@pytest.mark.parametrize(("workers", "mode"), [([], "load"), (["popen"], "loadgroup")])
def test_a_run_is_distributed_only_if_it_has_workers(workers, mode):
    option = SimpleNamespace(dist="load", tx=workers, collectonly=False)
    rig = SimpleNamespace(assemble_labs=lambda: None)

    Distribution(SimpleNamespace(option=option), lambda: rig).prepare()

    assert option.dist == mode
