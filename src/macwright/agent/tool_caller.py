"""How a run calls tools."""

from typing import Any

from macwright.app import App, Approve
from macwright.core.results import DataT, Result
from macwright.core.tool import Tool


class ToolCaller:
    """Calls tools by the ordinary call path, so that policy and the journal apply to a run."""

    def __init__(self, app: App, approve: Approve) -> None:
        self._app = app
        self._approve = approve

    def result(self, tool: Tool[Any, DataT], /, **arguments: object) -> Result[DataT]:
        return self._app.run(tool, arguments, approve=self._approve)

    def data(self, tool: Tool[Any, DataT], /, **arguments: object) -> DataT:
        return self.result(tool, **arguments).data
