import pytest

from pytest_arthook.core.config import find_config
from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.registry import Registry


def test_the_nearest_file_above_as_windows_saves_it(tmp_path):
    text = 'plugins = ["p.py"]\r\n[aliases]\r\nbench = "1A2B"\r\n'
    (tmp_path / "arthook.toml").write_bytes(text.encode("utf-8-sig"))

    config = find_config(tmp_path / "tests/deep")

    assert (config.aliases, config.plugins) == ({"bench": "1A2B"}, (tmp_path / "p.py",))


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"alias = 1", "unknown key 'alias'"),
        (b"plugins = 'p.py'", "must be a list"),
        (b"[aliases]\nbench = 1", "must hold lines"),
        (b"[aliases", "cannot read"),
        ("plugins = []".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_mistakes(tmp_path, content, said):
    (tmp_path / "arthook.toml").write_bytes(content)

    with pytest.raises(UsageError, match=said):
        find_config(tmp_path)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("def arthook_victims(): return 1", "arthook_victims must return a list of Victim"),
        ("def arthook_signatures(): return 'a.toml'", "must return a list of Path"),
        ("1 / 0", "failed to load: ZeroDivisionError"),
        (
            "from pytest_arthook import hookimpl\n@hookimpl\ndef arthook_victim(): ...",
            "unknown hook",
        ),
    ],
)
def test_a_broken_plugin(tmp_path, text, said):
    (tmp_path / "p.py").write_text(text)

    with pytest.raises(UsageError, match=said):
        Registry().register_users([tmp_path / "p.py"], tmp_path)
