"""What has changed since a student's work was graded."""

from enum import Enum
from pathlib import Path

from graders.notebooks.reading import Ungradable
from workbook.classroom.derive.fingerprints import work_fingerprint
from workbook.classroom.rebuild.folders import open_folder
from workbook.classroom.rebuild.master import Master
from workbook.classroom.store.autograded import GradedText, Record
from workbook.classroom.store.entries import Entry


class Change(Enum):
    """Each value tells the instructor why the stored scores no longer hold."""

    ARRIVED = "It has been handed in."
    WORK = "What is in submitted/ has changed since it was graded."
    LESSON = "The lesson has changed since this was graded."
    NOTEBOOK = "It has no notebook in autograded/."
    GRADEBOOK = "The gradebook does not hold the scores that this work was given."


def change_since(
    master: Master, work: Path, graded: Path, record: Record | None, entry: Entry
) -> Change | None:
    """None if the scores in `entry` follow from the work and the lesson as they are now."""
    if record is None:
        return Change.NOTEBOOK if entry.has_scores else Change.ARRIVED
    if not record.inputs.lesson:
        change = _change_of_text(master, work, graded, record)
    elif record.inputs.work != work_fingerprint(work):
        change = Change.WORK
    else:
        change = None if record.inputs.lesson == master.fingerprint else Change.LESSON
    is_entered = entry.auto_scores == record.scores if record.marks else entry.has_scores
    return change or (None if is_entered else Change.GRADEBOOK)


def _change_of_text(master: Master, work: Path, graded: Path, record: Record) -> Change | None:
    """For a grading with no fingerprints, compare with the cells and files that it kept."""
    try:
        rebuilt = open_folder(master, work)
    except (Ungradable, OSError):
        return None if record.could_not_grade else Change.WORK
    if record.could_not_grade:
        return Change.WORK
    text, pieces = GradedText(graded, master.name), rebuilt.pieces
    changed = {
        name
        for name, content in rebuilt.files.items()
        if not ((graded / name).is_file() and (graded / name).read_bytes() == content)
    }
    given = master.files.keys() - set(master.to_fill_in)
    if changed & given or not all(
        text.holds(test.source, test.id) for test in master.with_role("test")
    ):
        return Change.LESSON
    if any(
        mark.status == "passed" and mark.score != slot.points
        for slot in master.with_role("test")
        if (mark := record.marks.get(slot.id))
    ):
        return Change.LESSON
    answers = [p for p in pieces if p.is_own or p.role in ("answer", "written")]
    return Change.WORK if changed or not all(text.holds(p.source) for p in answers) else None
