"""Whether routes solve a game: one judge for every solver's Plan and for a routes CSV."""

from collections.abc import Iterator, Sequence

import numpy as np

from pacroute.errors import PacrouteError
from pacroute.model.game import Game
from pacroute.model.plan import Plan
from pacroute.model.route import Event
from pacroute.settings.table import named
from pacroute.solvers.play import Play
from pacroute.solvers.terms_of_game import terms_of
from pacroute.solvers.verify.shift import ShiftJudge
from pacroute.solvers.verify.trail import Trail
from pacroute.terrain import terrain_for
from pacroute.terrain.ground import places_of


def plan_problems(plan: Plan) -> list[PacrouteError]:
    """Each of its own rules that a plan breaks."""
    if tuple(route.pacman for route in plan.routes) != plan.game.pacmans:
        message = "The plan needs one route for each Pacman, in order."
        return [PacrouteError("wrong-pacmans", message)]
    trails = [Trail(route.waypoints) for route in plan.routes]
    terrain = terrain_for(plan.game, plan.rules.clearance, plan.rules.end)
    terms = terms_of(plan.game, plan.rules, plan.start_time, plan.time_zone)
    problems = list(broken_rules(Play(plan.game, plan.rules, terrain, terms), trails))
    if not problems and sorted(plan.skipped_fruits) != _uneaten_fruits(plan.game, trails):
        return [
            PacrouteError("wrong-skipped", "The skipped fruits are not those that nobody eats.")
        ]
    return problems


def broken_rules(play: Play, trails: Sequence[Trail]) -> Iterator[PacrouteError]:
    """Each rule that a trail breaks, at its first step. There is one trail for each Pacman.

    Waiting is allowed, and so is any detour: this judges validity, not quality.
    """
    game, rules, terrain, terms = play
    is_eaten, fruit_places = np.zeros(len(game.fruits), dtype=bool), game.fruits.places
    for shift, trail in zip(terms.shifts, trails, strict=True):
        judge = ShiftJudge(game, fruit_places, shift, trail)
        yield from judge.start(shift.start_s, may_be_later=shift.trips > 1)
        if not terms.is_plain:
            yield from judge.trips()
        yield from judge.pace()
        yield from judge.odometer()
        yield from judge.reach()
        yield from judge.first_bites(is_eaten)
        yield from judge.dwell(terms.dwell_s)
        yield from judge.obstacles(terrain)
        if not terms.is_plain:
            yield from judge.departures()
            yield from judge.durations()
            yield from judge.loads(terms.load)
            yield from judge.skills()
            yield from judge.windows()
            yield from judge.climbs()
            yield from judge.goals()
        elif rules.return_home:
            yield from judge.homecoming()
    yield from uneaten(play, _uneaten_fruits(game, trails))


def _uneaten_fruits(game: Game, trails: Sequence[Trail]) -> list[int]:
    """The indices of the fruits that no trail eats."""
    is_left = np.ones(len(game.fruits), dtype=bool)
    for points, *_ in trails:
        is_left[points.fruit_index[points.event == Event.EAT]] = False
    left: list[int] = np.flatnonzero(is_left).tolist()
    return left


def uneaten(play: Play, left: Sequence[int]) -> Iterator[PacrouteError]:
    """The error for the fruits that nobody eats, unless the rules let them be left."""
    game, rules, terrain, _ = play
    fruits, wanted = game.fruits, [] if rules.partial else list(left)
    if wanted and rules.skip_unreachable:
        wanted = np.compress(
            terrain.can_reach(places_of(game.pacmans), fruits.places[wanted]), wanted
        ).tolist()
    if wanted:
        others = f", nor {len(wanted) - 1:,} more" if len(wanted) > 1 else ""
        message = (
            f"Nobody eats fruit {fruits[wanted[0]].mention}{others}. "
            f"Give each fruit to a Pacman, or accept the gap with {named('partial')}."
        )
        yield PacrouteError("uneaten", message, game.source.file, game.source.fruit_line(wanted[0]))
