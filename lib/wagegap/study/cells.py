"""Following the cells of a notebook as they run, in JupyterLab or under papermill."""

import ast
from collections.abc import Callable
from typing import ClassVar

from IPython.core.getipython import get_ipython
from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult

type Finished = Callable[[str | None, str, bool], None]
"""Told each cell's id in JupyterLab, its source, and whether it ran to its end."""


class Follower:
    """Knows the code that has run since a notebook was opened. A kernel has one at a time."""

    current: ClassVar[Follower | None] = None

    def __init__(self, finished: Finished) -> None:
        self.finished = finished
        self.code: list[str] = []
        shell = get_ipython()
        if shell is None:  # a plain script has no cells
            return
        self.events = shell.events
        Follower.stop()
        Follower.current = self
        self._note(shell.user_ns["In"][-1])  # the cell that is running
        self.events.register("pre_run_cell", self._before)
        self.events.register("post_run_cell", self._after)

    @classmethod
    def stop(cls) -> None:
        if follower := cls.current:
            follower.events.unregister("pre_run_cell", follower._before)
            follower.events.unregister("post_run_cell", follower._after)
        cls.current = None

    def _note(self, source: str) -> None:
        """Comments and layout are left out, as they change no result."""
        try:
            self.code.append(ast.dump(ast.parse(source)))
        except SyntaxError:  # such as a line of IPython's magic
            self.code.append(source)

    def _before(self, cell: ExecutionInfo) -> None:
        self._note(cell.raw_cell or "")

    def _after(self, result: ExecutionResult | None) -> None:
        if result and result.info and result.info.raw_cell:
            self.finished(result.info.cell_id, result.info.raw_cell, result.success)
