"""The one adapter to nbgrader. It leads nbgrader's commands and Formgrader into the workbook.

`workbook.nbgrader_settings` uses nbgrader's own settings. `patches` covers what those cannot do.
"""
