"""Files and folders, written whole. A failure leaves the old one, and nobody finds half of one."""

import hashlib
import io
import os
import shutil
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from graders.notebooks.paths import visible_files

Files = dict[str, bytes]
"""Contents by relative path, with forward slashes."""


@contextmanager
def replacing(folder: Path, *, keep_as: Path | None = None) -> Iterator[Path]:
    """Gives an empty draft, which takes the place of `folder` if all goes well."""
    draft, old = (folder.with_name(f".{folder.name}.{end}") for end in ("draft", "old"))
    remove(draft)
    draft.mkdir(parents=True)
    try:
        yield draft
        remove(old)
        if os.path.lexists(folder):
            (keep_as or old).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(folder, keep_as or old)
        draft.rename(folder)
    finally:
        if os.path.lexists(old) and not os.path.lexists(folder):
            old.rename(folder)
        remove(draft)
    remove(old)


@contextmanager
def writing_after(path: Path, content: bytes) -> Iterator[None]:
    """The content is on disk before the block runs, and takes its place only if that succeeds."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    try:
        draft.write_bytes(content)
        if path.is_file():
            shutil.copymode(path, draft)
        yield
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes) -> None:
    if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
        path.write_bytes(content)
        return
    with writing_after(path, content):
        pass


def remove(folder: Path) -> None:
    if folder.is_symlink() or folder.is_file():
        folder.unlink()
    elif folder.exists():
        from nbgrader.utils import rmtree  # slow to import, but it copes with Windows

        rmtree(folder)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        with suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)


def zipped(files: Files, executable: Collection[str] = ()) -> bytes:
    """The same files always give the same bytes."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the mode counts when Windows writes the zip
            entry.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def read_files(folder: Path) -> Files:
    """At any depth, but none that is hidden."""
    return {file.as_posix(): (folder / file).read_bytes() for file in visible_files(folder)}


def digest(parts: Iterable[bytes]) -> str:
    whole = hashlib.sha256()
    for part in parts:
        whole.update(hashlib.sha256(part).digest())
    return whole.hexdigest()
