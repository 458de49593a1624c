"""From rows of the table of settings to a command's flags, and to their headings in `--help`."""

from collections.abc import Callable
from dataclasses import MISSING, replace
from functools import partial
from typing import Any

import click

from pacroute.errors import UsageError
from pacroute.files.inputs import loaded
from pacroute.settings.row import Setting
from pacroute.settings.table import GROUPS, SETTINGS, settings_of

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

    def decorate(function: Callable[..., None]) -> click.Command:
        flags = [
            _Flag(setting)
            for taken in takes.values()
            for setting in ([taken] if isinstance(taken, Setting) else settings_of(taken))
        ]
        run = partial(_run, function, takes, flags)
        return _Command(
            function.__name__, callback=run, params=[*arguments, *flags], help=function.__doc__
        )

    return decorate


def _run(
    function: Callable[..., None],
    takes: dict[str, Setting | type[Any]],
    flags: list["_Flag"],
    **parsed: Any,
) -> None:
    given = {flag.setting.name: flag.given(parsed.pop(flag.setting.name)) for flag in flags}
    for name, taken in takes.items():
        parsed[name] = (
            taken.checked(given[taken.name]) if isinstance(taken, Setting) else loaded(taken, given)
        )
    function(**parsed)


class _Flag(click.Option):
    """Takes a value any number of times, since Click would silently keep only the last."""

    def __init__(self, setting: Setting) -> None:
        self.setting, is_switch = setting, setting.type is bool
        super().__init__(
            [setting.name, *filter(None, (setting.flag, setting.short_flag))],
            is_flag=is_switch or None,  # False would make the value optional, and `-33,151` a flag
            multiple=not is_switch,
            required=setting.default is MISSING,
            metavar=setting.metavar,
            help=_help(setting),
        )

    def given(self, parsed: Any) -> Any:
        """What the user gave, or None."""
        setting = self.setting
        if not parsed or setting.type is bool or setting.is_repeatable:
            return parsed or None
        if len(parsed) > 1:
            raise UsageError(
                f"{setting.flag} is given {len(parsed)} times, but takes one value. Keep one."
            )
        if setting.valid:
            try:
                float(parsed[0])
            except ValueError:  # wrong usage, even for a setting that is data
                raise setting.refusal(parsed[0], setting.valid.advice) from None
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
