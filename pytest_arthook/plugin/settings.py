"""Reads what a pytest run was asked for, from its command line and its ini file."""

from pathlib import Path

import pytest

from pytest_arthook.builds.spec import BuildSpec, parse_builds
from pytest_arthook.core.config import ProjectConfig, find_config
from pytest_arthook.core.options import AllOptions, completed
from pytest_arthook.plugin.options import given_options
from pytest_arthook.rig.settings import Settings


def options_of(config: pytest.Config) -> AllOptions:
    given = given_options(config)
    given["devices"] = given["devices"] or config.getini("arthook_devices")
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
    folder = config.inipath.parent if config.inipath else config.rootpath
    return parse_builds(config.getini("arthook_builds"), folder)
