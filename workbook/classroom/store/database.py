"""Guards the gradebook's file, whichever program opens it: ours, nbgrader's or Formgrader."""

import glob
import shlex
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from sqlalchemy import event, make_url, text
from sqlalchemy.exc import OperationalError

from workbook.authoring.generation import sqlite_url
from workbook.authoring.script_path import scripts_on_path
from workbook.errors import WorkbookError

NEWEST_KEPT, DAYS_KEPT = 20, 30
_SECONDS_BETWEEN_BACKUPS = 60
"""For one program that keeps the gradebook open and goes on writing, as Formgrader does."""

_SQLITE = "sqlite:///"
_TRIGGER = """
CREATE TRIGGER IF NOT EXISTS workbook_keep_extensions AFTER UPDATE OF duedate ON assignment
WHEN old.duedate IS NOT NULL BEGIN
    UPDATE submitted_assignment
    SET extension = datetime(
        extension, (strftime('%s', old.duedate) - strftime('%s', new.duedate)) || ' seconds'
    )
    WHERE assignment_id = new.id AND extension IS NOT NULL;
END
"""


def escaped(url: str) -> str:
    """nbgrader makes its default URL from the path as it is, with any `?` or `%`."""
    path = Path(url.removeprefix(_SQLITE))
    is_default = url.startswith(_SQLITE) and path.name == "gradebook.db" and path.parent.is_dir()
    return sqlite_url(path) if is_default else url


def file_of(url: str) -> Path | None:
    database = make_url(url).database if url.startswith(_SQLITE) else None
    return Path(database) if database and database != ":memory:" else None


def backups(path: Path) -> list[Path]:
    """The oldest first."""
    return sorted((path.parent / "backups").glob(f"{glob.escape(path.stem)}-*Z.db"))


def unusable(path: Path | None, fault: str) -> WorkbookError:
    said = f"The gradebook {path or ''} {fault}, and has not been replaced."
    if not path:
        return WorkbookError(said)
    if kept := backups(path):
        restore = shlex.join(["cp", str(kept[-1]), str(path)])
        return WorkbookError(
            f"{said} `{restore}` restores the last backup. Then grade again, and check the "
            "manual marks and deadlines that were entered since its time."
        )
    return WorkbookError(
        f"{said} There is no backup. Put back a copy of your own; or delete the file and grade "
        "again, which starts a new one without manual marks, deadlines or the roster."
    )


def is_locked(error: Exception) -> bool:
    return "is locked" in str(getattr(error, "orig", error))


def gradebook_fault(error: Exception, url: str) -> WorkbookError:
    """What to tell the instructor about an error of SQLite's or SQLAlchemy's."""
    if is_locked(error):
        return WorkbookError(
            "The gradebook is locked by another program. Close that, and run this command "
            "again: it continues where it stopped."
        )
    if type(cause := getattr(error, "orig", error)) is sqlite3.DatabaseError:
        return unusable(file_of(url), f"is damaged ({cause})")
    return WorkbookError(f"The gradebook cannot be used: {cause}.")


def open_guarded(
    stock: Callable[..., None], gradebook: Gradebook, db_url: str, *args: Any, **kwargs: Any
) -> None:
    """Wraps `Gradebook.__init__`: a lost gradebook is not made anew, and a write is backed up."""
    if path := file_of(db_url := escaped(db_url)):
        _refuse_if_lost(path)
    with scripts_on_path():
        stock(gradebook, db_url, *args, **kwargs)
    if path:
        event.listen(gradebook.engine, "before_cursor_execute", _BackUpFirst(path.absolute()))


def _refuse_if_lost(path: Path) -> None:
    if not path.exists():
        if backups(path):
            raise unusable(path, "is missing")
        return
    # Its size only: closing a file would release the locks that SQLite holds on it.
    if (size := path.stat().st_size) < 4096:
        raise unusable(path, "is cut short" if size else "is empty")


class _BackUpFirst:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._next = 0.0

    def __call__(self, _connection: Any, cursor: Any, statement: str, *_: Any) -> None:
        writes = statement.lstrip().startswith(("INSERT", "UPDATE", "DELETE"))
        if writes and not cursor.connection.in_transaction and time.monotonic() >= self._next:
            _back_up(self._path, cursor)
            self._next = time.monotonic() + _SECONDS_BETWEEN_BACKUPS


def back_up_if_changed(url: str) -> None:
    """So that marks given since the last write of ours are in a backup too."""
    if path := file_of(url):
        kept = backups(path)
        if not kept or path.stat().st_mtime_ns >= kept[-1].stat().st_mtime_ns:
            with closing(sqlite3.connect(path)) as connection:
                _back_up(path, connection)


def _back_up(path: Path, cursor: Any) -> None:
    name = f"{path.stem}-{datetime.now(UTC):%Y-%m-%dT%H%M%S.%f}Z.db"
    backup = path.parent / "backups" / name
    draft = backup.with_suffix(".draft")
    backup.parent.mkdir(exist_ok=True)
    try:
        draft.touch(path.stat().st_mode & 0o777)  # no more readable than the original
        cursor.execute("VACUUM INTO ?", [str(draft)])
        draft.rename(backup)
    finally:
        draft.unlink(missing_ok=True)
    kept = backups(path)
    last_of_day = {each.name.rpartition("T")[0]: each for each in kept}
    for each in set(kept[:-NEWEST_KEPT]) - set([*last_of_day.values()][-DAYS_KEPT:]):
        each.unlink(missing_ok=True)


def keep_extensions_in_place(gradebook: Gradebook) -> None:
    """nbgrader stores an extension as a span after the deadline, so it would move with it.

    A trigger corrects the span, whichever program moves the deadline. SQLite stores it as a date.
    """
    if gradebook.engine.name == "sqlite":
        with suppress(OperationalError):  # a read-only gradebook has no deadline to move
            gradebook.db.execute(text(_TRIGGER))
            gradebook.db.commit()
