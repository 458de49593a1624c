"""From a game's rules and the flags to Terms."""

import math
from collections import Counter, defaultdict
from datetime import date, datetime, time, timedelta, tzinfo
from functools import cached_property
from typing import TypeVar

import numpy as np

from pacroute.errors import PacrouteError, quoted
from pacroute.geometry.geodesic import Floats
from pacroute.geometry.points import Position
from pacroute.model.arrays import Bools, frozen
from pacroute.model.game import Game
from pacroute.model.pieces import Pacman, backward_window
from pacroute.model.rule_values import Words, rule_cell
from pacroute.model.rules import Rules
from pacroute.model.times import END_OF_DAY, Time
from pacroute.model.wall_clock import DAY_S, WallClock
from pacroute.settings.table import named
from pacroute.solvers.terms import SLACK_S, Shift, Terms, Windows

Value = TypeVar("Value")

_LEAST_WORTH = 1e-9
_MOST_MATCHES = 1_000_000_000


def terms_of(game: Game, rules: Rules, start: datetime, zone: tzinfo | None) -> Terms:
    """The game's terms. With no `zone` there was no start time, so no rule can be on the clock."""
    fruits = game.fruits
    periods_s = [_own(pacman.every, rules.every) or 0.0 for pacman in game.pacmans]
    calendar = _Calendar(game, start, zone, set(periods_s))
    windows = {is_daily: calendar.windows(is_daily) for is_daily in set(map(bool, periods_s))}
    may_eat = _may_eat(game)
    shifts = tuple(
        _shift(pacman, rules, calendar.start_s(at, every_s), may_eat[at], windows[bool(every_s)])
        for at, (pacman, every_s) in enumerate(zip(game.pacmans, periods_s, strict=True))
    )
    load = np.zeros(len(fruits))
    if "load" in fruits.rules:
        load = np.nan_to_num(fruits.rules["load"].astype(float))
    with np.errstate(over="ignore"):
        all_load = float(load.sum())
    return Terms(
        shifts=shifts,
        dwell_s=fruits.dwell_s(rules.dwell),
        load=load,
        worth=np.maximum(fruits.weight, _LEAST_WORTH),
        is_plain=all(_is_free(shift, all_load) for shift in shifts)
        and all(map(_are_always_open, windows.values()))
        and all(mask.all() for mask in {id(mask): mask for mask in may_eat}.values()),
    )


def _own(cell: Value | None, flag: Value) -> Value:
    return flag if cell is None else cell


def _shift(pacman: Pacman, rules: Rules, start_s: float, may_eat: Bools, windows: Windows) -> Shift:
    trips, lift_m = _own(pacman.trips, rules.trips), rules.fly_at or 0.0
    end = rules.end and Position(lat=rules.end.lat, lon=rules.end.lon, alt=pacman.alt)
    if pacman.end_lat is not None and pacman.end_lon is not None:
        end = Position(lat=pacman.end_lat, lon=pacman.end_lon, alt=pacman.alt)
    return Shift(
        pacman=pacman,
        start_s=start_s,
        max_time_s=_own(pacman.max_time, _own(rules.max_time, math.inf)),
        trips=trips,
        turnaround_s=_own(pacman.turnaround, rules.turnaround),
        every_s=_own(pacman.every, rules.every) or 0.0,
        capacity=_own(pacman.capacity, _own(rules.capacity, math.inf)),
        end=end,
        returns_home=rules.return_home or trips > 1 or lift_m > 0,
        lift_m=lift_m,
        climb_s=lift_m / min(rules.climb_rate, pacman.speed),
        may_eat=may_eat,
        windows=windows,
    )


def _is_free(shift: Shift, all_load: float) -> bool:
    is_changed = shift.start_s or shift.end or shift.lift_m or shift.trips > 1
    return not is_changed and shift.max_time_s == math.inf and all_load <= shift.capacity


def _are_always_open(windows: Windows) -> bool:
    is_limited = (windows.earliest_s > 0) | (windows.latest_s < math.inf) | windows.is_daily
    return not is_limited.any()


def _may_eat(game: Game) -> list[Bools]:
    """For each Pacman. Those that have the same of the words that are needed share an array."""
    count = len(game.fruits)
    if "needs" not in game.fruits.rules:
        return [frozen(np.ones(count), bool)] * len(game.pacmans)
    groups: dict[Words | None, int] = {None: 0}
    numbered = (groups.setdefault(needs, len(groups)) for needs in game.fruits.rules["needs"])
    group_of = np.fromiter(numbered, np.intp, count)
    uses = Counter(word for needs in groups for word in needs or ())
    by_rarest_word: dict[str, list[Words]] = defaultdict(list)
    for needs in filter(None, groups):
        by_rarest_word[min(needs, key=uses.__getitem__)].append(needs)

    def mask(has: frozenset[str]) -> Bools:
        is_met = np.zeros(len(groups), bool)
        likely = (needs for word in has for needs in by_rarest_word.get(word, ()))
        is_met[[0, *(groups[needs] for needs in likely if has.issuperset(needs))]] = True
        return frozen(is_met[group_of], bool)

    offers = [frozenset(uses.keys() & {each.id, *each.skills}) for each in game.pacmans]
    if len(distinct := set(offers)) * count > _MOST_MATCHES:
        message = (
            f"{len(distinct):,} Pacmans differ in what they may eat, which is too many for "
            f"{count:,} fruits. Split the game, or name fewer ids in rule:needs."
        )
        raise PacrouteError("too-large", message, game.source.file)
    masks = {has: mask(has) for has in distinct}
    return [masks[has] for has in offers]


class _Calendar:
    """Puts the times of a game's rules on the plan's clock."""

    def __init__(
        self, game: Game, start: datetime, zone: tzinfo | None, periods_s: set[float]
    ) -> None:
        self._game, self._start, self._zone, self._periods_s = game, start, zone, periods_s

    def start_s(self, index: int, every_s: float) -> float:
        """When a Pacman may first set off."""
        pacman = self._game.pacmans[index]
        if pacman.start is None or isinstance(pacman.start, float | int):
            return pacman.start or 0.0
        try:
            moment = self._moment(pacman.start, "start")
            if (start_s := (moment - self._start).total_seconds()) >= 0:
                return start_s
            if not every_s:
                raise self._too_early(pacman.start)
        except PacrouteError as error:
            error.message = f"Pacman {pacman.mention}: {error.message}"
            source = self._game.source
            raise error.at(file=source.file, line=source.pacman_line(index)) from None
        if every_s % DAY_S:
            return start_s % every_s
        midnight = datetime.combine(self._start.astimezone(self._zone), time())
        wall_s = (moment.astimezone(self._zone).replace(tzinfo=None) - midnight).total_seconds()
        days_s = math.ceil((self._clock.wall_s(0) - wall_s - SLACK_S) / every_s) * every_s
        return max(0.0, self._clock.elapsed_s(wall_s + days_s))

    def windows(self, is_daily: bool) -> Windows:
        """For the Pacmans to which a time of day holds on each day, or for the others."""
        earliest_s, opens_s = self._bounds("earliest", is_daily, -math.inf, 0.0)
        latest_s, closes_s = self._bounds("latest", is_daily, math.inf, DAY_S)
        if is_daily or not any(self._periods_s):
            for index in np.flatnonzero(latest_s < earliest_s)[:1].tolist():
                fruit = self._game.fruits[index]
                raise self._blame(index, backward_window(fruit.earliest, fruit.latest))
        has_hours = is_daily and bool(opens_s.any() or (closes_s < DAY_S).any())
        has_days = is_daily and any(each and not each % DAY_S for each in self._periods_s)
        clock = self._clock if has_hours or has_days else WallClock()
        return Windows(np.maximum(earliest_s, 0), latest_s, opens_s, closes_s, clock)

    @cached_property
    def _clock(self) -> WallClock:
        return WallClock.of(self._start, self._zone) if self._zone else WallClock()

    def _bounds(
        self, role: str, is_daily: bool, unset_s: float, unset_hour_s: float
    ) -> tuple[Floats, Floats]:
        """One side of each window: in the plan's seconds, and in those of each day."""
        fruits = self._game.fruits
        elapsed_s, hours_s = (
            np.full(len(fruits), unset_s),
            np.full(len(fruits), unset_hour_s, float),
        )
        known: dict[time | date, float] = {}
        for index, value in enumerate(fruits.rules.get(role, ())):
            if isinstance(value, float):
                elapsed_s[index] = value
            elif is_daily and self._zone and isinstance(value, time):
                hours_s[index] = _since_midnight(value).total_seconds()
            elif value is not None:
                if value not in known:
                    try:
                        known[value] = (self._moment(value, role) - self._start).total_seconds()
                    except PacrouteError as error:
                        raise self._blame(index, error) from None
                elapsed_s[index] = known[value]
        return elapsed_s, hours_s

    def _moment(self, value: time | date, role: str) -> datetime:
        """A time of day is on the date of the plan's start. A day lasts until its end."""
        subject = f"Its rule:{role} {quoted(rule_cell(value))}"
        if self._zone is None:
            raise PacrouteError(
                "no-start-time",
                f"{subject} is on the clock, but the plan has no start time. Give "
                f"{named('start_time')}, or count from the plan's start, as in 90min.",
            )
        if isinstance(value, datetime) and value.tzinfo:
            return value
        if isinstance(value, time):
            today = datetime.combine(self._start.astimezone(self._zone), time(), self._zone)
            moment = today + _since_midnight(value)
        elif isinstance(value, datetime):
            moment = value.replace(tzinfo=self._zone)
        else:
            return datetime.combine(value, END_OF_DAY if role == "latest" else time(), self._zone)
        if moment.utcoffset() != moment.replace(fold=1).utcoffset():
            raise PacrouteError(
                "bad-time",
                f"{subject} falls in the hour at which the clocks of {self._zone} change. "
                f"Give its date and offset, as in {rule_cell(moment)}.",
            )
        return moment

    def _too_early(self, value: Time) -> PacrouteError:
        begins = rule_cell(self._start.astimezone(self._zone).replace(tzinfo=None))
        return PacrouteError(
            "start-before-plan",
            f"Its rule:start {quoted(rule_cell(value))} is before the plan's start, {begins}. "
            f"Give an earlier {named('start_time')}, or a later rule:start, with its date if "
            "that is another.",
        )

    def _blame(self, index: int, error: PacrouteError) -> PacrouteError:
        source = self._game.source
        error.message = f"Fruit {self._game.fruits[index].mention}: {error.message}"
        return error.at(file=source.file, line=source.fruit_line(index))


def _since_midnight(hour: time) -> timedelta:
    return timedelta(1) if hour == END_OF_DAY else datetime.combine(date.min, hour) - datetime.min
