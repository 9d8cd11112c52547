"""Moves assembled labs out of the cache and into it, so that CI builds each once."""

import shutil
from pathlib import Path

from pytest_arthook.core import tools
from pytest_arthook.core.cache import cache_root, cached, entry_lock
from pytest_arthook.core.errors import LabError
from pytest_arthook.lab.image import KIND, image, image_key
from pytest_arthook.lab.spec import LABS, LabSpec

TIMEOUT_S = 900


def export_lab(spec: LabSpec, file: Path) -> None:
    root, draft = image(spec), file.absolute().with_name(f"{file.name}.part")
    try:
        tools.run(
            ["tar", "-C", root.parent, "-I", "gzip -1", "-cf", draft, root.name],
            timeout_s=TIMEOUT_S,
        )
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def import_lab(file: Path) -> list[LabSpec]:
    """The labs that it serves. GNU tar writes nothing outside the folder that it is given."""
    if not file.is_file():
        raise LabError(f"there is no file {file}")
    try:
        key = tools.run(["tar", "-tf", file.absolute()], timeout_s=TIMEOUT_S).partition("/")[0]
    except tools.ToolFailed as failure:
        raise LabError(
            f"{file} is no whole export of a lab: {failure.output.strip()[-200:]}"
        ) from None
    specs = [spec for spec in LABS.values() if image_key(spec) == key]
    if not specs:
        raise LabError(
            f"{file} is no lab of this version of pytest-arthook; build and export it again"
        )
    options = ["--strip-components=1", "--no-same-owner", "-xf", str(file.absolute()), key]
    cached(KIND, key, lambda out: tools.run(["tar", "-C", out, *options], timeout_s=TIMEOUT_S))
    return specs


def remove_lab(spec: LabSpec) -> bool:
    """With its images from other versions. False if there was none."""
    images = [path for path in (cache_root() / KIND).glob(f"{spec.image_name}-*") if path.is_dir()]
    for path in images:
        with entry_lock(KIND, path.stem):
            # Renamed first, so that an interrupted removal leaves nothing that looks whole.
            draft = path.with_suffix(".part")
            if path != draft and path.exists():
                shutil.rmtree(draft, ignore_errors=True)
                path.rename(draft)
            shutil.rmtree(draft, ignore_errors=True)
    return bool(images)
