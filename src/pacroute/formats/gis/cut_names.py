"""A Shapefile cuts its columns' names to 10 characters, and GDAL writes `_` for a colon."""

import math
import re
from typing import Any

from pacroute.errors import PacrouteError, note, quoted, warn
from pacroute.geometry.units import squashed
from pacroute.records.columns import COLUMNS_BY_ROLE, MEASURE_ROLES, RULE_COLUMNS, Column
from pacroute.records.names import meaning
from pacroute.records.numbers import parse_decimal
from pacroute.settings.table import ReadOptions, named

_LONGEST_NAME_CHARS = 10
# Names that are the same once they are cut get a number in place of their end.
_RULE = re.compile(r"(?i)rule[\s_:]+(?P<start>.*?)(?P<number>_?[0-9]+)?")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_RULES = (*RULE_COLUMNS, COLUMNS_BY_ROLE["label"])
_SHARED_HEADER = COLUMNS_BY_ROLE["speed/weight"].header
_MEASURE_OF_NAME = {
    name: role
    for role in MEASURE_ROLES
    for name in f"{COLUMNS_BY_ROLE[role].names} {COLUMNS_BY_ROLE[role].loose_names}".split()
}
_REMEDY = "A GeoPackage keeps names whole."


def with_whole_names(
    columns: dict[str, list[Any]], file: str, options: ReadOptions
) -> dict[str, list[Any]]:
    """Give back each name that can have been only one. No rule is lost without a word."""
    chosen = {squashed(name) for name in options.columns.values()}
    whole = {}
    for name, values in columns.items():
        header = name if squashed(name) in chosen else _whole_name(name, values, file, options)
        if header != name and (header in whole or header in columns):
            message = f"Two columns may be {header}. Delete or rename one. {_REMEDY}"
            raise PacrouteError("cut-name", message, column=name)
        if header != name:
            note(f"The column {quoted(name)} is read as {header}.", file)
        whole[header] = values
    return whole


def _whole_name(name: str, values: list[Any], file: str, options: ReadOptions) -> str:
    is_cut = len(name.encode()) >= _LONGEST_NAME_CHARS
    if name.lower() == _SHARED_HEADER[:_LONGEST_NAME_CHARS].lower():
        return _SHARED_HEADER
    if all(value is None for value in values):  # nothing can be lost
        return name.replace(":", "_") if _RULE.fullmatch(name) else name
    if found := _RULE.fullmatch(name):
        rules = _possible_rules(found["start"], is_cut)
        if rules := [rule for rule in rules if rule.role not in options.columns]:
            _refuse_doubtful_rule(name, values, rules, is_cut, bool(found["number"]))
            _warn_of_bare_dates(name, values, file)
            return rules[0].header if is_cut else f"rule:{found['start']}"
    elif is_cut and not meaning(name):
        _warn_of_cut_measure(name, file, options)
    return name


def _possible_rules(start: str, is_cut: bool) -> list[Column]:
    meant, stem = meaning(f"rule:{start}"), squashed(start)
    return [
        rule
        for rule in _RULES
        if (meant and meant.role == rule.role)
        or (is_cut and stem and squashed(rule.role).startswith(stem))
    ]


def _refuse_doubtful_rule(
    name: str, values: list[Any], rules: list[Column], is_cut: bool, is_numbered: bool
) -> None:
    headers = " or ".join(rule.header for rule in rules)
    choice = named("columns", {rules[0].role: name})
    if len(rules) > 1 or is_numbered:
        doubt = f"this may be {headers}. Say which it is, as in {choice}"
    elif is_cut and rules[0].units and any(map(_is_bare_number, values)):
        doubt = (
            f"this is {headers}, but a unit in its name would be lost. If its numbers are "
            f"seconds, use {choice}; or give each cell its unit, as in 25 min"
        )
    else:
        return
    message = f"A Shapefile cuts names to {_LONGEST_NAME_CHARS} characters: {doubt}. {_REMEDY}"
    raise PacrouteError("cut-name", message, column=name)


def _is_bare_number(value: Any) -> bool:
    return value is not None and not math.isnan(parse_decimal(str(value)))


def _warn_of_bare_dates(name: str, values: list[Any], file: str) -> None:
    if all(_DATE.fullmatch(str(value)) for value in values if value is not None):
        message = (
            "A Shapefile's dates hold no time of day, so these count as whole days. If they had "
            "times, save them as text, or in a GeoPackage."
        )
        warn("doubtful-time", message, file, column=name)


def _warn_of_cut_measure(name: str, file: str, options: ReadOptions) -> None:
    """Such as `service_ti`, and `altitude_f`, whose unit is cut."""
    stem = squashed(name)
    for known, role in _MEASURE_OF_NAME.items():
        units = COLUMNS_BY_ROLE[role].units or {"": 1}
        may_be_it = stem and any((known + unit).startswith(stem) for unit in units)
        if may_be_it and role not in options.columns:
            message = (
                f"This name may be cut short, and is not read as the {role}. If it is that, "
                f"rename it, or use {named('columns', {role: name})}. {_REMEDY}"
            )
            warn("cut-name", message, file, column=name)
            return
