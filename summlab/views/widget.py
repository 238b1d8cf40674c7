"""The viewer with a kernel behind it, and the still of it that a saved notebook keeps."""

import uuid
from collections.abc import Callable
from typing import Any

import anywidget
import ipywidgets
import traitlets
from IPython.display import DisplayHandle, display

from summlab.base.notebook import in_notebook, in_report
from summlab.views.markup import script, to_json
from summlab.views.payload import Payload

# A widget marks the page with its name once its kernel has answered. Until then, and after that kernel has
# gone, the still shows in the place of the output that follows it: dead controls, or "model not found".
_STILL = """<div class="{name}"><style>
html.{name} .{name}, html.{name} .jp-OutputArea-child:has(.{name}),
html:not(.{name}) .jp-OutputArea-child:has(.{name}) + .jp-OutputArea-child {{ display: none; }}
</style><p><small>This is a copy to read. Its controls need the cell to be run.</small></p>{html}</div>"""


class Viewer(anywidget.AnyWidget):
    """Draws its `data`, and passes on what the user asks for as a dictionary with an `action`."""

    _esm = script(browser=True) + "\nexport default { render: mountWidget };"
    data = traitlets.Unicode('{"traces":[]}').tag(sync=True)

    def __init__(self, act: Callable[[Payload], None]) -> None:
        super().__init__(layout={"width": "100%"})
        self.name, self._act = f"summlab-live-{uuid.uuid4().hex[:12]}", act
        self.on_msg(self._receive)

    def _receive(self, _widget: Any, message: Payload, _buffers: Any) -> None:
        """Every message is answered, so that the page knows that the kernel lives and when it is done."""
        try:
            if message["action"] != "greet":
                self._act(message)
        finally:
            self.send({"name": self.name})


class ViewerBox(ipywidgets.VBox):
    """Widgets around a viewer."""

    viewer: Viewer
    _still: DisplayHandle | None = None

    def _without_kernel(self) -> Payload:
        """What stands for the widgets in a report or a saved notebook, by MIME type."""
        raise NotImplementedError

    def _show(self, data: Payload) -> None:
        """A reloaded JupyterLab no longer follows a display handle, so the page is sent the still too."""
        self.viewer.data = to_json(data)
        if self._still:
            self._still.update(still := self._framed_still(), raw=True)
            self.viewer.send({"name": self.viewer.name, "still": still})

    def _framed_still(self) -> Payload:
        still = self._without_kernel()
        return still | {"text/html": _STILL.format(name=self.viewer.name, html=still["text/html"])}

    def _ipython_display_(self) -> None:
        if in_report() or not in_notebook():
            raise NotImplementedError  # IPython then takes the one bundle below
        self._still = self._still or DisplayHandle()
        self._still.display(self._framed_still(), raw=True)
        display(super()._repr_mimebundle_(), metadata=self._metadata(), raw=True)

    def _repr_mimebundle_(self, **options: Any) -> Payload | tuple[Payload, Payload]:
        data = super()._repr_mimebundle_(**options) | self._without_kernel()
        return (data, metadata) if (metadata := self._metadata()) else data

    def _metadata(self) -> Payload:
        """Colab draws a custom widget only if the outermost one's output carries its metadata."""
        return (self.viewer._repr_mimebundle_() or ({}, {}))[1]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} widget>"
