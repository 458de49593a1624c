"""Which warnings count as errors."""

from collections.abc import Iterable
from dataclasses import dataclass

from pacroute.errors import PacrouteError, PacrouteWarning


@dataclass(frozen=True, kw_only=True)
class Strictness:
    """The choices of `--strict` and `--allow`."""

    strict: bool = False
    allow: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        codes = (code.strip() for listed in self.allow for code in listed.split(","))
        object.__setattr__(self, "allow", tuple(codes))

    def judge(self, warning: PacrouteWarning) -> None:
        """Raise the warning as an error if it is not allowed. A handler for `recorded_warnings`."""
        if self.strict and warning.code not in self.allow:
            remedy = f"--strict makes this an error; --allow {warning.code} accepts it."
            raise PacrouteError(**{**warning.to_dict(), "message": f"{warning.message} {remedy}"})

    def sort_out(
        self, warnings: Iterable[PacrouteWarning]
    ) -> tuple[list[PacrouteError], list[PacrouteWarning]]:
        """The errors that these warnings become, and those that stay warnings."""
        errors, allowed = [], []
        for warning in warnings:
            try:
                self.judge(warning)
            except PacrouteError as error:
                errors.append(error)
            else:
                allowed.append(warning)
        return errors, allowed
