"""Reads what a pytest run was asked for, from its command line and its ini file."""

from pathlib import Path

import pytest

from pytest_arthook.builds.spec import BuildSpec, parse_builds
from pytest_arthook.core.config import ProjectConfig, find_config
from pytest_arthook.core.options import AllOptions, completed, path_of
from pytest_arthook.plugin.options import given_options
from pytest_arthook.rig.settings import Settings


def options_of(config: pytest.Config) -> AllOptions:
    given = given_options(config)
    given["devices"] = given["devices"] or config.getini("arthook_devices")
    given["tests"] = given["tests"] or _tests_of_the_ini(config)
    return completed(given, config.invocation_params.dir)


def settings_of(config: pytest.Config) -> Settings:
    return Settings(options_of(config), tuple(_build_specs(config)), _project(config))


def _project(config: pytest.Config) -> Path:
    """After `--build ../other/my.aar`, pytest takes that AAR's folder for the root."""
    here = config.invocation_params.dir
    return here if find_config(here) != ProjectConfig() else config.rootpath


def _build_specs(config: pytest.Config) -> list[BuildSpec]:
    if config.option.arthook_build:
        return parse_builds(config.option.arthook_build, config.invocation_params.dir)
    return parse_builds(config.getini("arthook_builds"), _folder_of_the_ini(config))


def _tests_of_the_ini(config: pytest.Config) -> list[Path]:
    """As with `testpaths`, a run that names its own files and folders gets only what is in them."""
    lines = (path_of(each.strip("'\"")) for each in config.getini("arthook_tests"))
    paths = [(_folder_of_the_ini(config) / each).resolve() for each in lines]
    if config.args_source is not pytest.Config.ArgsSource.ARGS:
        return paths
    named = [(config.invocation_params.dir / each).resolve() for each in config.args]
    return [path for path in paths if any(map(path.is_relative_to, named))]


def _folder_of_the_ini(config: pytest.Config) -> Path:
    return config.inipath.parent if config.inipath else config.rootpath
