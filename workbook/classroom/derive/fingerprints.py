"""Digests of what a score depends on, apart from the lesson: the work and the grader."""

import functools
import os
from collections.abc import Collection, Iterable
from pathlib import Path

from graders.notebooks.reading import MOST_MEGABYTES
from workbook.classroom.rebuild.folders import files_in
from workbook.classroom.run.scratch import PACKAGES
from workbook.classroom.store.receipts import TIMESTAMP
from workbook.files import digest


@functools.cache
def grader_fingerprint() -> str:
    return digest(path.read_bytes() for each in PACKAGES for path in sorted(each.rglob("*.py")))


def work_fingerprint(
    folder: Path, without: Collection[str] = (), timed_as: Path | None = None
) -> str:
    """Empty if the work cannot be read, so that the next run tries again.

    With `timed_as`, it is what it would be if the work had that folder's timestamp, or lack of one.
    """

    def parts() -> Iterable[bytes]:
        room = 10 * MOST_MEGABYTES * 2**20
        paths = {p.relative_to(folder): p for p in files_in(folder) if p.name not in without}
        if timed_as:
            paths.pop(Path(TIMESTAMP), None)
            if (timed_as / TIMESTAMP).is_file():
                paths[Path(TIMESTAMP)] = timed_as / TIMESTAMP
        for name, path in sorted(paths.items()):
            status = path.stat()
            yield ascii((name.as_posix(), status.st_size)).encode()
            if status.st_size > min(room, MOST_MEGABYTES * 2**20):
                yield str(status.st_mtime_ns).encode()
            elif os.access(path, os.R_OK):
                room -= status.st_size
                yield path.read_bytes()

    try:
        return digest(parts())
    except OSError:
        return ""
