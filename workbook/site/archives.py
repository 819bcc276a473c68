"""The zips from which a kernel in the browser installs its modules."""

import hashlib
import zipfile
from collections.abc import Iterable
from pathlib import Path

from workbook.files import zipped


def sha256(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def write_zip(folder: Path, name: str, files: dict[str, bytes]) -> Path:
    """Its name holds its hash, so a browser never uses an older one from its cache."""
    (draft := folder / name).write_bytes(zipped(files))
    return draft.replace(folder / f"{name}-{sha256(draft)[:12]}.zip")


def split_off(path: Path, name: str, modules: Iterable[str]) -> tuple[Path, dict[str, Path]]:
    """Replace an archive with a zip for each of these modules, and one for all the rest."""
    with zipfile.ZipFile(path) as archive:
        rest = {each: archive.read(each) for each in archive.namelist()}
    path.unlink()
    parts = {}
    for module in modules:
        stem = module.replace(".", "/")
        if files := [each for each in rest if each.startswith((f"{stem}/", f"{stem}."))]:
            parts[module] = write_zip(path.parent, module, {each: rest.pop(each) for each in files})
    return write_zip(path.parent, name, rest), parts


def top_modules(wheel: Path) -> list[str]:
    with zipfile.ZipFile(wheel) as archive:
        tops = {name.partition("/")[0].removesuffix(".py") for name in archive.namelist()}
    return sorted(filter(str.isidentifier, tops))
