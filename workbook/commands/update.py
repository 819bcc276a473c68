"""Carry your work into the newer version of a lesson. Your old copy is kept."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from graders.notebooks.catalog import match_lesson
from workbook.commands.reset import NEXT_STEPS
from workbook.student import folder as student_folder
from workbook.student.launching import wait_for_autosave


def add_arguments(parser: ArgumentParser) -> None:
    default = student_folder.DEFAULT_FOLDER
    parser.add_argument("lesson", nargs="?", metavar="LESSON", help="default: all that have one")
    parser.add_argument("--folder", type=Path, metavar="DIR", help=f"yours; default: {default}")


def run(args: Namespace) -> int:
    from workbook.student.updating import carry

    folder, names = student_folder.choose_folder(args.folder), student_folder.lesson_names()
    student_folder.require_ours(folder)
    names = [match_lesson(names, args.lesson)] if args.lesson else names
    if not (due := [name for name in names if student_folder.is_outdated(folder, name)]):
        print("There is no newer version.")
        return 0
    wait_for_autosave(folder)
    for name in due:
        carried = carry(folder, name)
        kept = student_folder.reset(folder, name, carried.files)
        print(f"Updated {name}, with {carried.cells} of your own cells. Your old copy is {kept}")
        print("".join(f"  {doubt}\n" for doubt in carried.doubts), end="")
    print(NEXT_STEPS)
    return 0
