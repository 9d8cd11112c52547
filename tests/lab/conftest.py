import pytest

from pytest_arthook.lab.running import running_lab
from pytest_arthook.lab.spec import LABS


@pytest.fixture
def started(name):
    """The lab that the test's parameter `name` names."""
    with running_lab(LABS[name]) as device:
        yield device
