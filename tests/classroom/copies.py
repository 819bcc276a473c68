"""Students' copies of a lesson, to change and to hand in."""

import copy
import csv
import json

from graders.notebooks.markers import without_markers

LESSON = "01_agent_loop"


class Copy:
    """A notebook as a course released it. Cells are named by their ids, and changes chain."""

    def __init__(self, course, lesson=LESSON):
        self.course, self.lesson = course, lesson
        self.document = _read(course / "lessons" / lesson / f"{lesson}.ipynb")
        self.cells = self.document["cells"]
        source = _read(course / "solutions" / lesson / f"{lesson}.ipynb")
        self.solutions = {
            cell["id"]: without_markers("".join(cell["source"]))
            for cell in source["cells"]
            if cell["cell_type"] == "code" and cell["metadata"].get("nbgrader", {}).get("solution")
        }

    def place(self, cell_id):
        return [cell.get("id") for cell in self.cells].index(cell_id)

    def cell(self, cell_id):
        return self.cells[self.place(cell_id)]

    def solve(self, *drills):
        """Write the right answers to these drills, or by default to all."""
        for drill in drills or self.solutions:
            self.write(drill, self.solutions[drill])
        return self

    def write(self, cell_id, source):
        self.cell(cell_id)["source"] = source
        return self

    def append(self, cell_id, source):
        return self.write(cell_id, "".join(self.cell(cell_id)["source"]) + f"\n{source}")

    def add(self, source, *, after, cell_type="code"):
        cell = {"id": f"new-{len(self.cells)}", "metadata": {}, "source": source}
        self.cells.insert(self.place(after) + 1, cell)
        return self.retype(cell["id"], cell_type)

    def duplicate(self, cell_id, source=None, *, after=None):
        twin = copy.deepcopy(self.cell(cell_id)) | {"id": f"twin-{len(self.cells)}"}
        twin["source"] = source or twin["source"]
        self.cells.insert(self.place(after or cell_id) + 1, twin)
        return self

    def delete(self, *cell_ids):
        for cell_id in cell_ids:
            self.cells.pop(self.place(cell_id))
        return self

    def move(self, cell_id, *, after):
        cell = self.cells.pop(self.place(cell_id))
        self.cells.insert(self.place(after) + 1, cell)
        return self

    def retype(self, cell_id, cell_type):
        cell = self.cell(cell_id)
        cell["cell_type"] = cell_type
        for key, empty in {"outputs": [], "execution_count": None}.items():
            cell.pop(key, None)
            if cell_type == "code":
                cell[key] = empty
        return self

    def each(self, change):
        for cell in self.cells:
            change(cell)
        return self

    def strip(self):
        """Lose every cell's metadata and id."""
        return self.each(lambda cell: (cell.pop("id"), cell.update(metadata={})))

    def text(self):
        return json.dumps(self.document, indent=1, ensure_ascii=False)

    def hand_in(self, student, name=None):
        return put(self.course, student, self.text().encode(), name, self.lesson)


def put(course, student, content, name=None, lesson=LESSON):
    path = course / "submitted" / student / lesson / (name or f"{lesson}.ipynb")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def rows_of(path, lesson=None):
    """The rows of a CSV file of grades, by student."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return {row["student_id"]: row for row in rows if lesson in (None, row["assignment"])}


def _read(path):
    return json.loads(path.read_text(encoding="utf-8"))
