"""What is known about the collections of one lesson, apart from the work that they brought."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from workbook.errors import WorkbookError
from workbook.files import write_whole


@dataclass(frozen=True)
class Unplaced:
    """An upload that has not reached all of its owners. With no `students`, it may be anyone's."""

    reason: str
    text: str
    students: list[str] = field(default_factory=list)


@dataclass
class CollectionLog:
    """Times are POSIX seconds. A source is the name of a platform, or "exchange"."""

    complete_until: float | None = None
    """Everything that was handed in before this time has been collected."""
    unfinished: dict[str, float] = field(default_factory=dict)
    """By source: the time of a collection that began, and did not end."""
    unplaced: dict[str, Unplaced] = field(default_factory=dict)
    """By the key of the upload."""
    placed: dict[str, str] = field(default_factory=dict)
    """By student: the last upload that was put in submitted/. None is put there twice."""
    assigned: dict[str, list[str]] = field(default_factory=dict)
    """By the key of an upload: its owners, as the instructor named them."""
    timezone: str = ""


def read_log(root: Path, lesson: str) -> CollectionLog:
    path, first_version = _paths(root, lesson)
    try:
        if path.is_file():
            stored = json.loads(path.read_bytes())
            stored.pop("version")
            unplaced = {key: Unplaced(**each) for key, each in stored["unplaced"].items()}
            return CollectionLog(**stored | {"unplaced": unplaced})
        texts = json.loads(first_version.read_bytes()) if first_version.is_file() else {}
        return CollectionLog(unplaced={s: Unplaced("unplaced", t, [s]) for s, t in texts.items()})
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise WorkbookError(f"{path} is damaged. Delete it, and collect again.") from error


@contextmanager
def logged_collection(
    root: Path, lesson: str, source: str, until: float | None
) -> Iterator[CollectionLog]:
    """The lesson's grades are held from the start of this block until one like it has ended.

    The source holds all that was handed in before `until`. None means that it holds only a part.
    """
    log, (path, first_version) = read_log(root, lesson), _paths(root, lesson)

    def save() -> None:
        write_whole(path, json.dumps({"version": 2, **asdict(log)}).encode())

    log.unfinished[source] = max(until or 0, log.unfinished.get(source, 0))
    save()
    yield log
    if log.unfinished[source] <= (until or 0):
        del log.unfinished[source]
    if until is not None:
        log.complete_until = max(until, log.complete_until or 0)
    save()
    first_version.unlink(missing_ok=True)


def _paths(root: Path, lesson: str) -> tuple[Path, Path]:
    folder = root / "rosters"
    return folder / f"collection-{lesson}.json", folder / f"unplaced-{lesson}.json"
