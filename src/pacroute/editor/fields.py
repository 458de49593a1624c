"""The page's form fields, from the table of settings, and the values that come back in them."""

import math
import re
from collections.abc import Iterable, Mapping
from datetime import datetime, timezone, tzinfo
from html import escape
from string import Template
from typing import Any

from pacroute.geometry.points import Position
from pacroute.geometry.ranges import Range
from pacroute.model.rules import Rules
from pacroute.settings.row import Setting
from pacroute.settings.table import (
    SETTINGS,
    Background,
    JobOptions,
    ReadOptions,
    SolveOptions,
    WriteOptions,
    settings_of,
)

OF_STREETS = ("mode", "snap", "max_spur")


def _typed(group: type[Any]) -> Iterable[Setting]:
    return (row for row in settings_of(group) if not row.is_path)


PAGE_SETTINGS = {
    row.name: row
    for row in (
        *_typed(SolveOptions),
        *map(SETTINGS.__getitem__, OF_STREETS),
        *_typed(WriteOptions),
    )
    if row not in settings_of(Background)
}
"""Those that go with a game. Reading is over once it is open, and a background has its own form."""


def with_fields(html: str) -> str:
    """Fill in `$NAME` with a setting's field, and a heading of `--help`, such as `$Rules`, with
    the fields of its settings that stand nowhere else. `$Reading` is for the dialog.
    """
    template = Template(html)
    placed = [*template.get_identifiers(), *re.findall(r' name="(\w+)"', html)]
    reading = (row for row in _typed(ReadOptions) if row.name != "columns")
    groups: dict[str, list[str]] = {}
    for row in sorted([*PAGE_SETTINGS.values(), *reading], key=_order):
        if row.name not in placed:
            groups.setdefault(row.group, []).append(_field(row))
    return template.substitute(
        {name: _field(SETTINGS[name]) for name in placed if name in SETTINGS},
        **{heading: "\n".join(fields) for heading, fields in groups.items()},
    )


def typed_in(group: type[Any], form: Mapping[str, Any]) -> dict[str, Any]:
    """A form's values for a group. No request can give a setting that names a file to read."""
    return {row.name: _as_flag(row, form.get(row.name)) for row in _typed(group)}


def _as_flag(row: Setting, value: Any) -> Any:
    if value is None or (isinstance(value, Mapping) and row.default == {}):
        return value
    if row.type is bool:
        return bool(value)
    if row.is_repeatable:
        return tuple(map(str, value if isinstance(value, list | tuple) else [value]))
    return str(value)


def form_values(options: SolveOptions | JobOptions) -> dict[str, Any]:
    """What the fields begin with: each setting that is not at its default, as it would be typed."""
    values = _values(options)
    return {
        name: as_typed(values[name])
        for name, row in PAGE_SETTINGS.items()
        if values.get(name, row.default) != row.default
    }


def _values(group: object) -> dict[str, Any]:
    values = dict(vars(group))
    for value in vars(group).values():
        if isinstance(value, ReadOptions | SolveOptions | WriteOptions | Rules):
            values |= _values(value)
    return values


def as_typed(value: object) -> object:
    """A setting's value as a field, and a settings file, would give it."""
    if isinstance(value, timezone):
        return datetime.now(value).strftime("%z")
    if isinstance(value, Position):
        return f"{value.lat},{value.lon}"
    if isinstance(value, Mapping):
        return [f"{name}={each}" for name, each in value.items()]
    if value == math.inf:
        return "any"
    return str(value) if isinstance(value, datetime | tzinfo | int) and value is not True else value


def with_unit(label: str, valid: Range | None) -> str:
    """`Dwell (s)`."""
    return f"{label} ({valid.unit})" if valid and valid.unit else label


def _is_wide(row: Setting) -> bool:
    return row.type in (bool, datetime, tzinfo, Position) or row.is_repeatable


def _order(row: Setting) -> tuple[bool, bool]:
    return row.type is bool, _is_wide(row)


def _field(row: Setting) -> str:
    label, tip = escape(with_unit(row.label, row.valid)), escape(f"{row.help} ({row.flag})")
    names = f'name="{row.name}" data-flag="{row.flag}"'
    if row.group == "Reading" and row.name not in OF_STREETS:  # the dialog's messages name flags
        label = f"<span>{label} <code>{row.flag}</code></span>"
    if row.type is bool:
        box = f'<input type="checkbox" {names}>'
        return f'<label class="check wide" title="{tip}">{box}{label}</label>'
    example = row.example or row.example_with_unit
    hint = escape(row.shown_default or (example and f"e.g. {example}"))
    if row.choices or row.name == "format":  # the page adds the formats
        default = row.shown_default or "Automatic"
        choices = [choice for choice in row.choices if choice != default]
        options = "".join(f'<option value="{choice}">{choice}</option>' for choice in choices)
        first = f'<option value="{row.shown_default}" selected>{default}</option>'
        control = f"<select {names}>{first}{options}</select>"
    elif row.is_repeatable:
        control = (
            f'<textarea {names} rows="2" placeholder="{row.metavar}, one on each line"></textarea>'
        )
    else:  # with every key, since a number may have a unit
        control = f'<input {names} placeholder="{hint}" autocomplete="off" autocapitalize="off">'
    return f'<label class="{"wide" * _is_wide(row)}" title="{tip}">{label}{control}</label>'
