"""Puts the whole project together, in memory."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from graders.notebooks.paths import LESSONS
from workbook.exporting import data_files
from workbook.exporting.answers import drill_ids, lesson_code
from workbook.exporting.layout import (
    DATA,
    EVALS,
    MODULES,
    OWN_CHECKS,
    PACKAGES,
    PARTS,
    SCHEMAS,
    SCORING,
    Module,
)
from workbook.exporting.linking import Linker
from workbook.exporting.outside import outside_needs, requirement
from workbook.exporting.own_tools import OwnTools, find_own_tools
from workbook.exporting.scaffolding import offline_model, provided_files
from workbook.exporting.statements import Statement
from workbook.exporting.work import Work
from workbook.files import read_files

_PATHS, _TASKS = "core.paths", "tasks.toml"


@dataclass(frozen=True)
class Project:
    """`due` leaves out projects that are not started. `unsolved` says what was done about each."""

    files: dict[str, bytes]
    solved: list[str]
    due: int
    unsolved: list[str]
    own_tools: list[str]
    notes: list[str]

    def summary(self, target: Path) -> str:
        score = f"{len(self.solved)} of {self.due}"
        lines = [f"Wrote {target}, with your own answers to {score} drills."]
        if self.solved:
            lines.append(textwrap.fill(f"Yours: {', '.join(self.solved)}.", 100))
        if self.own_tools:
            lines.append(f"Tools of your own: {', '.join(self.own_tools)}.")
            lines.append(
                'Each asks for approval, unless its definition has `"needs_approval": false`.'
            )
        if self.unsolved:
            lines += ["\nUnsolved:", *(f"  {sentence}" for sentence in self.unsolved)]
        if self.notes:
            lines += ["\nNotes:", *(f"  {note}" for note in self.notes)]
        return "\n".join(lines)


def assemble(name: str, folder: Path, work: Sequence[Work]) -> Project:
    unsolved = {drill: why for each in work for drill, why in each.unsolved.items()}
    code = [s for each in work for s in lesson_code(each.lesson, each.pieces, each.unsolved)]
    files, tools, notes = _data(folder, code, work)
    linker = Linker(_pinned([*code, *tools.entries]), drill_ids())
    folders = [(data.constant, linker.find(data.constant, data.lesson)) for data in DATA]
    about = "Where the schema and prompt files are."
    texts = {_path_of(_PATHS): linker.module(_PATHS, about, folders)}
    texts |= _modules(linker, MODULES, unsolved)
    required = sorted({*outside_needs(linker, folder).requirements, *map(requirement, PACKAGES)})
    texts |= _modules(linker, PARTS, unsolved)
    needs = outside_needs(linker, folder)
    texts |= _modules(linker, [OWN_CHECKS, SCORING], unsolved)
    packages = {parent for path in texts for parent in PurePosixPath(path).parents[:-2]}
    texts |= {f"{package}/__init__.py": "" for package in sorted(packages)}
    told = [sentence for each in work for sentence in _what_was_done(each, linker)]
    texts["offline_model.py"] = offline_model()
    texts |= provided_files(
        name=_package_name(name),
        unsolved=told,
        requirements=required,
        extras=sorted({*needs.requirements, "anyio", "opentelemetry-sdk"} - set(required)),
        files=list(texts),
    )
    files |= needs.files | {path: text.encode() for path, text in texts.items()}
    tasks = next(path for top in (folder, LESSONS) if (path := top / EVALS / _TASKS).is_file())
    files[f"evals/{_TASKS}"] = tasks.read_bytes()
    solved = [drill for drill in drill_ids() if drill not in unsolved]
    due = len(solved) + sum(len(each.unsolved) for each in work if not each.is_put_off)
    return Project(files, solved, due, told, tools.names, notes + needs.notes)


def _data(
    folder: Path, code: list[Statement], work: Sequence[Work]
) -> tuple[dict[str, bytes], OwnTools, list[str]]:
    """The schema and prompt files, with the student's own tools added."""
    files: dict[str, bytes] = {}
    notes: list[str] = []
    for data in DATA:
        found, missing = data_files.read_folder(folder, data)
        files |= {f"src/core/{data.place}/{name}": content for name, content in found.items()}
        notes += [f"You have no {data.name}/{name}, so this is the workbook's." for name in missing]
    math_json = f"src/core/{SCHEMAS.place}/math.json"
    standard = data_files.tool_names(
        read_files(LESSONS / SCHEMAS.lesson / SCHEMAS.name)["math.json"]
    )
    built = [definition for each in work for definition in each.definitions]
    tools = find_own_tools(code, built, data_files.tool_names(files[math_json]), standard)
    files[math_json] = data_files.with_schemas(files[math_json], tools.schemas)
    return files, tools, notes + tools.notes


def _pinned(code: list[Statement]) -> list[Statement]:
    """The folders are found from `__file__` now, however the notebook came by them."""
    constants = {data.constant for data in DATA}
    pins = []
    for data in DATA:
        path = " / ".join(f'"{part}"' for part in data.place.split("/"))
        texts = ("from pathlib import Path", f"{data.constant} = Path(__file__).parent / {path}")
        pins += [Statement(text, "workbook", data.lesson) for text in texts]
    return pins + [each for each in code if not (each.makes | each.changes) & constants]


def _modules(linker: Linker, modules: Iterable[Module], unsolved: dict[str, str]) -> dict[str, str]:
    texts = {}
    for module in modules:
        names = [*module.names, *(name for name in module.optional if name not in unsolved)]
        if roots := [(name, linker.find(name, module.lesson)) for name in names]:
            texts[_path_of(module.name)] = linker.module(module.name, module.summary, roots)
    return texts


def _path_of(module: str) -> str:
    top = {OWN_CHECKS.name: "tests/", SCORING.name: ""}.get(module, "src/")
    return f"{top}{module.replace('.', '/')}.py"


def _what_was_done(work: Work, linker: Linker) -> Iterator[str]:
    if work.is_put_off:
        yield f"You have not started {work.lesson}, so the workbook's answers are used."
        return
    for drill, why in work.unsolved.items():
        if home := linker.homes.get(linker.find(drill, "")):
            yield f"`{drill}` {why}. The workbook's answer is used, in {_path_of(home)}."
        else:
            yield f"`{drill}` {why}. It is optional, so it was left out."


def _package_name(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-") or "my-agent"
