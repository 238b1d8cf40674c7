"""Running only the start of a lesson."""

import nbformat


def set_up(path, parameters):
    """Run a lesson's first two code cells: its parameters, and the cell that checks them."""
    cells = nbformat.read(path, 4).cells
    defaults, checks, *_ = (cell.source for cell in cells if cell.cell_type == "code")
    exec(defaults, names := {})
    names |= parameters
    exec(checks, names)
    return names
