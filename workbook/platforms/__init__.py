"""What learning platforms hand out and take back. Each is one module behind `Platform`."""

from workbook.platforms.blackboard import Blackboard
from workbook.platforms.brightspace import Brightspace
from workbook.platforms.canvas import Canvas
from workbook.platforms.moodle import Moodle
from workbook.platforms.platform import Platform

PLATFORMS: dict[str, Platform] = {
    each.name: each for each in (Canvas(), Moodle(), Blackboard(), Brightspace())
}
