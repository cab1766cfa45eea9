"""The one exception that users see as a message instead of a traceback."""


class Refusal(Exception):
    """Something the user can put right. The message names the cause and the fix."""

    def _render_traceback_(self) -> list[str]:
        """IPython's hook: a notebook shows these lines in place of the stack."""
        return [f"Refusal: {self}"]
