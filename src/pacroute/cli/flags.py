"""From rows of the table of settings to a command's flags, and to their headings in `--help`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import MISSING, replace
from functools import partial
from typing import Any

import click

from pacroute.cli import console
from pacroute.errors import UsageError
from pacroute.files.inputs import loaded
from pacroute.settings.row import Setting
from pacroute.settings.table import (
    GROUPS,
    SETTINGS,
    ReportOptions,
    SettingsChoice,
    chosen,
    settings_of,
)
from pacroute.settings.values import quantity

_GENERAL = "Options"


def row(name: str, formats: str = "", **changes: Any) -> Setting:
    """One setting for a command that takes no more of its group, with any changes for it."""
    setting = SETTINGS[name]
    help = setting.help.replace("{formats}", formats)
    return replace(setting, **{"group": _GENERAL, "help": help, **changes})


def command(
    *arguments: click.Argument, **takes: Setting | type[Any]
) -> Callable[[Callable[..., None]], click.Command]:
    """Make a function a command. Each keyword names its parameter for one row or a whole group."""

    def parameters(given: dict[str, Any]) -> dict[str, Any]:
        return {
            name: taken.checked(given[taken.name])
            if isinstance(taken, Setting)
            else loaded(taken, given)
            for name, taken in takes.items()
        }

    return partial(_as_command, arguments, takes.values(), parameters)


def obeying_command(
    arguments: Sequence[click.Argument], *takes: Setting | type[Any]
) -> Callable[[Callable[..., None]], click.Command]:
    """The same for one that obeys pacroute.toml. It finds its flags in its parameter `settings`."""

    def parameters(given: dict[str, Any]) -> dict[str, Any]:
        from pacroute.run.settings import Settings

        console.report_as(chosen(ReportOptions, given))  # the file itself may be at fault
        return {"settings": Settings(given)}

    return partial(_as_command, arguments, (*takes, SettingsChoice), parameters)


def _as_command(
    arguments: Sequence[click.Argument],
    takes: Iterable[Setting | type[Any]],
    parameters: Callable[[dict[str, Any]], dict[str, Any]],
    function: Callable[..., None],
) -> click.Command:
    rows = {
        setting.name: setting
        for taken in takes
        for setting in ([taken] if isinstance(taken, Setting) else settings_of(taken))
    }
    flags = list(map(_Flag, rows.values()))

    def run(**parsed: Any) -> None:
        given = {flag.setting.name: flag.given(parsed.pop(flag.setting.name)) for flag in flags}
        function(**parsed, **parameters(given))

    return _Command(
        function.__name__, callback=run, params=[*arguments, *flags], help=function.__doc__
    )


class _Flag(click.Option):
    """Takes a value any number of times, since Click would silently keep only the last."""

    def __init__(self, setting: Setting) -> None:
        self.setting, is_switch = setting, setting.type is bool
        flags = "/".join(filter(None, (setting.flag, setting.opposite)))
        unset: dict[str, Any] = {"default": None} if is_switch else {}  # neither on nor off
        super().__init__(
            [setting.name, *filter(None, (flags, setting.short_flag))],
            **unset,
            is_flag=is_switch or None,  # False would make the value optional, and `-33,151` a flag
            multiple=not is_switch,
            required=setting.default is MISSING,
            metavar=setting.metavar,
            help=_help(setting),
        )

    def given(self, parsed: Any) -> Any:
        """What the user gave, or None."""
        setting = self.setting
        if setting.type is bool:
            return parsed
        if not parsed or setting.is_repeatable:
            return parsed or None
        if len(parsed) > 1:
            raise UsageError(
                f"{setting.flag} is given {len(parsed)} times, but takes one value. Keep one."
            )
        if setting.valid:
            try:
                float(quantity(parsed[0], setting.valid.unit))
            except ValueError:  # wrong usage, even for a setting that is data
                raise setting.number_refusal(parsed[0]) from None
        return parsed[0]


def _help(setting: Setting) -> str:
    notes = "; ".join(filter(None, (setting.notes, "repeatable" * setting.is_repeatable)))
    return f"{setting.help} [{notes}]" if notes else setting.help


class _Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {heading: [] for heading in GROUPS.values()}
        for flag in self.get_params(ctx):
            if isinstance(flag, click.Option) and (record := flag.get_help_record(ctx)):
                heading = flag.setting.group if isinstance(flag, _Flag) else _GENERAL
                sections.setdefault(heading, []).append(record)
        for heading, records in sections.items():
            if records:
                with formatter.section(heading):
                    formatter.write_dl(records)


class Commands(click.Group):
    """Lists its commands in the order given, and shows its help when it is called alone."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, args or ["--help"])
