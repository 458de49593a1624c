"""The page's form fields, from the table of settings, and the values that come back in them."""

import math
from collections.abc import Iterable, Mapping
from datetime import datetime, timezone, tzinfo
from html import escape
from string import Template
from typing import Any

from pacroute.geometry.points import Position
from pacroute.geometry.ranges import Range
from pacroute.settings.row import Setting
from pacroute.settings.table import SETTINGS, PlanOptions, ReadOptions, SolveOptions, settings_of

_TYPED_IN = (bool, int, float, str, datetime, tzinfo, Position)
_OF_STREETS = ("mode", "snap", "max_spur")  # which only the command line reads


def with_fields(html: str) -> str:
    """Fill in `$NAME` with a setting's field, and `$rules` and `$reading` with a group's others."""
    template = Template(html)
    placed = template.get_identifiers()
    rules = [row for row in _plain(PlanOptions) if row.name not in placed]
    reading = [row for row in _plain(ReadOptions) if row.name not in _OF_STREETS]
    return template.substitute(
        {name: _field(SETTINGS[name]) for name in placed if name in SETTINGS},
        rules="\n".join(map(_field, sorted(rules, key=_is_wide))),
        reading="\n".join(_field(row, shows_flag=True) for row in reading),
    )


def typed_in(group: type[Any], form: Mapping[str, Any]) -> dict[str, Any]:
    """A form's values for a group. No request can give a setting that names a file to read."""
    return {row.name: form.get(row.name) for row in _plain(group)}


def form_values(options: SolveOptions) -> dict[str, Any]:
    """What the fields begin with: each setting that is not at its default, as it would be typed."""
    values = {**vars(options), **vars(options.rules)}
    return {
        row.name: _as_typed(values[row.name])
        for row in _plain(SolveOptions)
        if values[row.name] != row.default
    }


def _as_typed(value: object) -> object:
    if isinstance(value, timezone):
        return datetime.now(value).strftime("%z")
    if isinstance(value, Position):
        return f"{value.lat},{value.lon}"
    if value == math.inf:
        return "any"
    return str(value) if isinstance(value, datetime | tzinfo) else value


def with_unit(label: str, valid: Range | None) -> str:
    """`Dwell (s)`."""
    return f"{label} ({valid.unit})" if valid and valid.unit else label


def _plain(group: type[Any]) -> Iterable[Setting]:
    return (row for row in settings_of(group) if row.type in _TYPED_IN or row.choices)


def _is_wide(row: Setting) -> bool:
    return row.type in (bool, datetime, tzinfo, Position)


def _field(row: Setting, shows_flag: bool = False) -> str:
    label = escape(with_unit(row.label, row.valid))
    names = f'name="{row.name}" data-flag="{row.flag}"'
    if row.type is bool:
        return f'<label class="check wide"><input type="checkbox" {names}>{label}</label>'
    if shows_flag:
        label = f"<span>{label} <code>{row.flag}</code></span>"
    if row.choices or row.name == "format":  # the page adds the formats
        default = "By its name" if row.name == "format" else "Default"
        options = "".join(f"<option>{choice}</option>" for choice in row.choices)
        control = f'<select {names}><option value="">{default}</option>{options}</select>'
    else:
        hint, keys = escape(row.example or row.shown_default), "decimal" if row.valid else "text"
        control = f'<input {names} inputmode="{keys}" placeholder="{hint}" autocomplete="off">'
    return f'<label class="{"wide" * _is_wide(row)}">{label}{control}</label>'
