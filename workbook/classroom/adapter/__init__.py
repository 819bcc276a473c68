"""The one adapter to nbgrader. It leads nbgrader's commands and Formgrader into the workbook.

`extensions` uses nbgrader's own settings. `patches` covers what those cannot do.
"""
