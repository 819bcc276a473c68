"""The exports of learning platforms that `workbook roster` has read."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from workbook.classroom.platforms import PLATFORMS
from workbook.classroom.platforms.platform import Person, Platform, PlatformRow
from workbook.classroom.platforms.sheets import Sheet
from workbook.errors import WorkbookError


@dataclass(frozen=True)
class Export:
    """A platform's table as it came, and the course's student for each of its rows.

    `assigned` gives the student for a key in the platform's zips, where the instructor chose one.
    """

    sheet: Sheet
    people: list[Person | None]
    assigned: dict[str, str] = field(default_factory=dict)

    def encoded(self) -> bytes:
        return json.dumps({"version": 1, **asdict(self)}).encode()


def export_path(root: Path, platform: Platform, lesson: str | None) -> Path:
    name = f"{platform.name}-{lesson}" if platform.is_export_per_lesson else platform.name
    return root / "rosters" / f"{name}.json"


def load_export(root: Path, platform: Platform, lesson: str | None) -> Export | None:
    if not (path := export_path(root, platform, lesson)).is_file():
        return None
    try:
        stored = json.loads(path.read_bytes())
        people = [each and Person(**each) for each in stored["people"]]
        return Export(Sheet(**stored["sheet"]), people, stored["assigned"])
    except (ValueError, LookupError, TypeError) as error:
        advice = "Delete it, and run `workbook roster` on the export again."
        raise WorkbookError(f"{path} is damaged. {advice}") from error


def platform_rows(root: Path, lesson: str) -> dict[str, PlatformRow]:
    """By student: what the stored exports say about their work on this lesson."""
    return {
        person.id: platform.read_row(export.sheet, row, columns[0])
        for platform in PLATFORMS.values()
        if (export := load_export(root, platform, lesson))
        and len(columns := platform.grade_columns(export.sheet, lesson)) == 1
        for person, row in zip(export.people, export.sheet.rows, strict=True)
        if person
    }
