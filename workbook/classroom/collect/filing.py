"""Files a student's uploads: the latest in submitted/, and the others in earlier/."""

import os
import re
import shutil
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from workbook.classroom.course import Course
from workbook.classroom.store.receipts import TIMESTAMP
from workbook.files import Files, digest, replacing, write_files


def place(course: Course, lesson: str, student: str, files: Files) -> None:
    """What was in submitted/ is kept."""
    folder = course.submitted(student, lesson)
    with replacing(folder) as draft:
        write_files(draft, files)
        keep_earlier(course, lesson, student, folder)
        for path in (draft, *draft.rglob("*")) if course.directory.groupshared else ():
            path.chmod(0o2770 if path.is_dir() else 0o660)


def keep_uploads(course: Course, lesson: str, student: str, uploads: Sequence[Files]) -> None:
    for files in uploads:
        if not (folder := _earlier(course, lesson, student, files)).exists():
            with replacing(folder) as draft:
                write_files(draft, files)


def keep_earlier(course: Course, lesson: str, student: str, work: Path | None) -> None:
    """Copy work that is about to be replaced, unless it is kept already."""
    files = files_of(work) if work and work.is_dir() else {}
    if work and files and not (folder := _earlier(course, lesson, student, files)).exists():
        with replacing(folder) as draft:
            shutil.copytree(work, draft, symlinks=True, dirs_exist_ok=True)


def files_of(
    folder: Path, ignore: Callable[[str, list[str]], Collection[str]] | None = None
) -> Files:
    """Links are left out. A folder that cannot be read is an error, not an empty folder."""
    names, files = sorted(os.listdir(folder)), Files()
    ignored = ignore(str(folder), names) if ignore else ()
    for path in (folder / name for name in names if name not in ignored):
        if path.is_dir() and not path.is_symlink():
            files |= {f"{path.name}/{name}": data for name, data in files_of(path, ignore).items()}
        elif path.is_file() and not path.is_symlink():
            files[path.name] = path.read_bytes()
    return files


def digest_of(files: Files) -> str:
    return digest(part for name in sorted(files) for part in (ascii(name).encode(), files[name]))


def _earlier(course: Course, lesson: str, student: str, files: Files) -> Path:
    day = re.match(rb"\d{4}-\d\d-\d\d", files.get(TIMESTAMP, b""))
    prefix = f"{day[0].decode()}-" if day else ""
    return course.earlier(student, lesson) / f"{prefix}{digest_of(files)[:12]}"
