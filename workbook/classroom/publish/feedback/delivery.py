"""Returns each student's feedback by the way that their work came in."""

import glob
from collections.abc import Iterator
from pathlib import Path

from nbgrader.exchange.default import ExchangeReleaseFeedback
from traitlets import List, Unicode

from graders.kit.wording import count
from workbook.classroom.collect.exchange import run_exchange_step
from workbook.classroom.course import Course
from workbook.classroom.platforms import PLATFORMS
from workbook.classroom.publish.feedback.pages import write_feedback
from workbook.classroom.store.receipts import EXCHANGE_FILES, read_receipt
from workbook.classroom.terminal import warn
from workbook.errors import WorkbookError
from workbook.files import write_whole, zipped


def return_feedback(course: Course, lesson: str, target: Path | None) -> Iterator[str]:
    """With a `target`, every page goes into that zip, and none into the exchange."""
    pages, work = write_feedback(course, lesson), course.work(lesson)
    yield f"Wrote {count(len(pages), 'page')} in {course.feedback('STUDENT', lesson)}."
    receipts = {student: read_receipt(work[student].folder) for student in pages}
    by_exchange = [s for s in pages if not target and _can_fetch(course, s, lesson)]
    if by_exchange:
        run_exchange_step("ReleaseFeedback", course, lesson, students=by_exchange)
        yield f"Released {len(by_exchange)} through the exchange."
    rest = [student for student in pages if student not in by_exchange]
    platforms = [
        p for name, p in PLATFORMS.items() if any(receipts[s].platform == name for s in rest)
    ]
    if target or platforms:
        packed = [student for student in rest if target or receipts[student].platform]
        target = target or course.root / f"feedback-{lesson}.zip"
        named = {receipts[s].feedback or f"{s}.html": pages[s][0] for s in packed}
        files = {name.replace("..", "_"): page.read_bytes() for name, page in named.items()}
        write_whole(target, zipped(files))
        yield " ".join([f"Wrote {target}.", *(each.feedback_advice for each in platforms)])
    if by_hand := [student for student in rest if not receipts[student].platform]:
        yield f"Send these students their pages yourself: {', '.join(by_hand)}."


class ReleaseFeedback(ExchangeReleaseFeedback):  # type: ignore[misc]
    """nbgrader's step, but it brings the pages up to date first, and names who gets none."""

    students = List(Unicode())
    """If this is set, these students' pages have just been written, and only they are released."""

    def copy_files(self) -> None:
        course, lesson = Course.behind(self), self.coursedir.assignment_id
        stuck = []
        for student in self.students or write_feedback(course, lesson):
            folder = course.feedback(student, lesson)
            if _can_fetch(course, student, lesson):
                self.src_path = glob.escape(str(folder))
                super().copy_files()
            elif _used_the_exchange(folder):
                stuck.append(student)
            else:
                warn(
                    self.log, f"{student} did not use the exchange. Send them what is in {folder}."
                )
        if stuck:
            raise WorkbookError(
                f"{', '.join(stuck)} cannot fetch feedback, because no graded notebook is at the "
                f"top of what they submitted. Send them what is in "
                f"{course.feedback('STUDENT', lesson)}. The other pages were released."
            )


def _used_the_exchange(feedback: Path) -> bool:
    return all((feedback / name).is_file() for name in EXCHANGE_FILES)


def _can_fetch(course: Course, student: str, lesson: str) -> bool:
    folder, work = course.feedback(student, lesson), course.submitted(student, lesson)
    has_page = any((folder / f"{each.stem}.html").is_file() for each in work.glob("*.ipynb"))
    return has_page and _used_the_exchange(folder)
