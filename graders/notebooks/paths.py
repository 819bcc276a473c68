"""Where the lessons are: inside the package when installed, beside it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = PACKAGE / "data" if (PACKAGE / "data").is_dir() else PACKAGE.parent

LESSONS = _ROOT / "lessons"
SOLUTIONS = _ROOT / "solutions"


def visible_files(folder: Path) -> list[Path]:
    """The files at any depth, in order and relative to `folder`, but none that is hidden."""
    files = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(
        file
        for file in files
        if not any(part.startswith((".", "__pycache__")) for part in file.parts)
    )
