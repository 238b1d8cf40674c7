"""The matplotlib figure that summlab's plots are drawn on."""

import io

from matplotlib.figure import Figure

COLOURS = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"  # apart to any eye


class NotebookFigure(Figure):
    """Shows in a notebook without pyplot, which would keep it alive and show it twice."""

    alt = ""  # what it shows, to a reader who cannot see it

    def __repr__(self) -> str:
        """A report takes this for the picture's alternative text."""
        labels = (
            [ax.get_title() or ax.get_title("left"), ax.get_ylabel(), ax.get_xlabel()] for ax in self.axes
        )
        return self.alt or "A chart of " + "; ".join(
            filter(None, (", ".join(filter(None, each)) for each in labels))
        )

    def _repr_png_(self) -> tuple[bytes, dict[str, object]]:
        self.savefig(buffer := io.BytesIO(), format="png", dpi=170)
        return buffer.getvalue(), {"width": round(85 * self.get_figwidth()), "alt": repr(self)}
