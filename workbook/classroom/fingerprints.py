"""Digests of all that a grade depends on, so that finished work is not done again."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from graders.notebooks.reading import MOST_MEGABYTES
from workbook.running.limits import Limits
from workbook.running.scratch import PACKAGES
from workbook.submissions.folders import Files, files_in
from workbook.submissions.master import Master


def lesson_fingerprint(master: Master, files: Files, limits: Limits) -> str:
    code = [path.read_bytes() for package in PACKAGES for path in sorted(package.rglob("*.py"))]
    cells = [(slot.id, slot.role, slot.source, slot.points) for slot in master.slots]
    return _digest([*code, ascii((cells, limits, list(files))).encode(), *files.values()])


def submission_fingerprint(lesson: str, folder: Path) -> str:
    def parts() -> Iterable[bytes]:
        yield lesson.encode()
        room = 10 * MOST_MEGABYTES * 2**20
        for path in files_in(folder):
            status = path.stat()
            yield ascii((path.relative_to(folder).as_posix(), status.st_size)).encode()
            if status.st_size <= min(room, MOST_MEGABYTES * 2**20):
                room -= status.st_size
                yield path.read_bytes()
            else:
                yield str(status.st_mtime_ns).encode()

    try:
        return _digest(parts())
    except OSError:
        return ""  # matches nothing, so the next run tries again


def _digest(parts: Iterable[bytes]) -> str:
    whole = hashlib.sha256()
    for part in parts:
        whole.update(hashlib.sha256(part).digest())
    return whole.hexdigest()
