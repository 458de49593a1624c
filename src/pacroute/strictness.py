"""Which warnings count as errors."""

from dataclasses import dataclass

from pacroute.errors import PacrouteError, PacrouteWarning


@dataclass(frozen=True, kw_only=True)
class Strictness:
    """The choices of `--strict` and `--allow`."""

    strict: bool = False
    allow: tuple[str, ...] = ()

    def judge(self, warning: PacrouteWarning) -> None:
        """Raise the warning as an error if it is not allowed. A handler for `recorded_warnings`."""
        if self.strict and warning.code not in self.allow:
            remedy = f"--strict makes this an error; --allow {warning.code} accepts it."
            raise PacrouteError(**{**warning.to_dict(), "message": f"{warning.message} {remedy}"})
