"""Lets commands share flags, which Typer has no means for."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

Command = Callable[..., None]


def with_flags(**groups: Callable[..., object]) -> Callable[[Command], Command]:
    """Replace a command's parameters by groups of flags.

    A group is a function with Typer's annotations. Its flags become the command's, and what it
    returns is passed as the parameter of the group's name.
    """
    flags = {name: inspect.signature(group).parameters for name, group in groups.items()}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_groups_built(**values: Any) -> None:
            for name, group in groups.items():
                values[name] = group(**{flag: values.pop(flag) for flag in flags[name]})
            command(**values)

        parameters = [
            parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
            for name, own in inspect.signature(command).parameters.items()
            for parameter in flags.get(name, {name: own}).values()
        ]
        vars(with_groups_built)["__signature__"] = inspect.Signature(parameters)
        with_groups_built.__annotations__ = {flag.name: flag.annotation for flag in parameters}
        return with_groups_built

    return decorate
