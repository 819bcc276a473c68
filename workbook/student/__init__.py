"""A student's folder: making it, opening it in JupyterLab, and checking it."""
