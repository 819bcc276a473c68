"""Opens zip files that students and learning platforms make."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

from graders.notebooks.reading import Ungradable

_UTF8_FLAG = 0x800
_LITTER = {"__MACOSX", ".DS_Store", "Thumbs.db"}


class Archive:
    """`entries` are the files, by their paths inside the zip."""

    def __init__(self, opened: zipfile.ZipFile) -> None:
        self._opened = opened
        named = ((_path_of(each), each) for each in opened.infolist() if not each.is_dir())
        self.entries = {path: each for path, each in named if not _LITTER & set(path.parts)}

    def read(self, path: PurePosixPath) -> bytes:
        return self._opened.read(self.entries[path])

    def test(self) -> None:
        if damaged := self._opened.testzip():
            raise zipfile.BadZipFile(f"{damaged} cannot be unpacked")


@contextmanager
def open_archive(path: Path, *, most_files: int, most_megabytes: int) -> Iterator[Archive]:
    """Damage that shows only when an entry is read, inside the block, is `Ungradable` too."""
    try:
        with zipfile.ZipFile(path) as opened:
            archive = Archive(opened)
            if len(archive.entries) > most_files:
                raise Ungradable(f"{path.name} holds over the limit of {most_files:,} files.")
            if sum(each.file_size for each in archive.entries.values()) > most_megabytes * 2**20:
                raise Ungradable(f"{path.name} unpacks to over the limit of {most_megabytes:,} MB.")
            for name, entry in archive.entries.items():
                if ".." in name.parts or name.is_absolute() or PureWindowsPath(name).root:
                    raise Ungradable(f"{path.name} reaches outside its folder, with {name}.")
                if entry.flag_bits & 1:
                    raise Ungradable(f"{path.name} is locked with a password.")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError) as error:
        raise Ungradable(f"{path.name} is damaged, or is not a zip file: {error}.") from error


def _path_of(entry: zipfile.ZipInfo) -> PurePosixPath:
    """Many programs write names in UTF-8 without setting the flag that says so."""
    name = entry.filename
    if not entry.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return PurePosixPath(name.replace("\\", "/"))
