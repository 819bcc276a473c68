"""The small files that collecting puts beside a student's work: its time, and where it is from."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from workbook.files import Files

RECEIPT, TIMESTAMP, SECRET = "collected.json", "timestamp.txt", "submission_secret.txt"
EXCHANGE_FILES = (TIMESTAMP, SECRET)


@dataclass(frozen=True)
class Receipt:
    """`is_late` is the platform's own verdict. `doubt` says why there is no time.

    `content` is a digest of the files and the time as they came, before any correction.
    """

    platform: str = ""
    order: str = ""
    feedback: str = ""
    is_late: bool | None = None
    doubt: str = ""
    content: str = ""

    def encoded(self) -> bytes:
        return json.dumps({"version": 1, **asdict(self)}).encode()


def read_receipt(folder: Path | None) -> Receipt:
    """An empty one for work that did not come from a learning platform."""
    try:
        if not folder or (folder / RECEIPT).stat().st_size > 10_000:
            return Receipt()
        stored = json.loads((folder / RECEIPT).read_bytes())
        names = ("platform", "order", "feedback", "doubt", "content")
        texts = {name: str(stored.get(name, "")) for name in names}
        return Receipt(**texts, is_late=stored["is_late"] and True)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return Receipt()


def read_timestamp(folder: Path | None) -> str:
    if not folder or not (path := folder / TIMESTAMP).is_file() or path.is_symlink():
        return ""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(200).strip()


def exchange_files(folder: Path) -> Files:
    """Lateness and `nbgrader release_feedback` need these, even if grading failed."""
    paths = [folder / name for name in (*EXCHANGE_FILES, RECEIPT)]
    try:
        small = [p for p in paths if p.is_file() and not p.is_symlink() and p.stat().st_size < 1000]
        return {path.name: path.read_bytes() for path in small}
    except OSError:
        return {}
