"""Random games with rules, as CSV text, and a judge of their plans that shares no product code."""

import csv
import io
import math
from datetime import UTC, timedelta
from types import SimpleNamespace

from tests.support.games import reference_distance

RULES = (
    *("start", "max_time", "trips", "turnaround", "every", "end", "capacity", "needs", "windows"),
    *("dwell", "radius", "altitude"),
)
SLACK_S, SLACK_M = 2e-3, 1e-3
_SIDE_M, _METRES_PER_DEGREE = 1000, 111_000


def csv_text(rows):
    """From a dict for each row, which leaves out its empty cells."""
    text = io.StringIO()
    writer = csv.DictWriter(text, dict.fromkeys(name for row in rows for name in row))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def pacman_row(id, x=0, y=0, speed=1, radius=0, alt=0, **rules):
    """At x metres east and y north of where the equator meets the prime meridian, or nearly."""
    return _row("P", id, x, y, alt, speed, rules) | {"Radius": radius}


def fruit_row(id, x=0, y=0, weight=1, dwell=None, alt=0, **rules):
    return _row("F", id, x, y, alt, weight, rules) | {"Dwell": dwell}


def _row(kind, id, x, y, alt, number, rules):
    if end := rules.pop("end", None):
        rules |= {"end_lat": end[1] / _METRES_PER_DEGREE, "end_lon": end[0] / _METRES_PER_DEGREE}
    place = {"Lat": y / _METRES_PER_DEGREE, "Lon": x / _METRES_PER_DEGREE, "Alt": alt}
    cells = {f"rule:{name}": cell for name, cell in rules.items() if cell is not None}
    return {"Type": kind, "id": id, **place, "Speed/Weight": number, **cells}


def random_game_text(rng, pacmans=3, fruits=12, rules=None):
    """A game on a square kilometre, with those of RULES that are named or else a random mix.

    `rng` is a random.Random. Each Pacman can go straight to its end in time, but some fruits may
    be beyond everyone, so solve it with `partial`.
    """
    if rules is None:
        share = rng.choice([0.2, 0.5, 0.9])
        rules = [rule for rule in RULES if rng.random() < share]

    def maybe(rule, cell):
        return cell if rule in rules and rng.random() < 0.75 else None

    def spot():
        return rng.uniform(0, _SIDE_M), rng.uniform(0, _SIDE_M)

    rows = []
    for n in range(pacmans):
        home, end, speed = spot(), maybe("end", spot()), rng.choice([1, 2, 5])
        to_end_s = 1.01 * math.dist(home, end or home) / speed
        row = pacman_row(
            f"p{n}",
            *home,
            speed,
            maybe("radius", rng.choice([5, 60, 300])) or 0,
            maybe("altitude", rng.choice([10, 40])) or 0,
            start=maybe("start", rng.randrange(900)),
            max_time=maybe("max_time", math.ceil(to_end_s + rng.uniform(100, 3000) / speed)),
            trips=maybe("trips", rng.choice([2, 3, "any"])),
            turnaround=maybe("turnaround", rng.randrange(400)),
            every=maybe("every", rng.choice([250, 1000, 3600])),
            end=end,
            capacity=maybe("capacity", rng.randint(3, 12)),
            skills=maybe("needs", rng.choice(["saw", "van", "saw;van"])),
        )
        rows.append(row)
    for n in range(fruits):
        opens_s = rng.randrange(4000)
        row = fruit_row(
            f"f{n}",
            *spot(),
            rng.randint(1, 9),
            maybe("dwell", rng.choice([0, 30, 200])),
            maybe("altitude", rng.choice([20, 150])) or 0,
            earliest=maybe("windows", opens_s),
            latest=maybe("windows", opens_s + rng.choice([0, 200, 1500])),
            load=maybe("capacity", rng.randint(0, 5)),
            needs=maybe("needs", rng.choice([None, None, "saw", "van", "saw;van", "p0"])),
        )
        rows.append(row)
    return csv_text(rows)


def crew_week_text(rng, crew=3, days=5, busy=0.8):
    """A game that can be eaten whole, since it is made from a plan that fills `busy` of each day.

    Days have 8 hours. Some fruits are appointments, some have deadlines, and some need a skill.
    """
    rows, fruits, speed, side_m = [], [], 8, 15_000
    for n in range(crew):
        home = rng.uniform(0, side_m), rng.uniform(0, side_m)
        shift = {"max_time": 28_800, "trips": days, "every": 86_400, "skills": f"skill{n}"}
        rows.append(pacman_row(f"p{n}", *home, speed, **shift))
        for dawn_s in range(0, days * 86_400, 86_400):
            here, now_s = home, dawn_s
            while True:
                spot = rng.uniform(0, side_m), rng.uniform(0, side_m)
                at_s = round(now_s + 1.01 * math.dist(here, spot) / speed) + 1
                here, now_s = spot, at_s + (dwell_s := rng.choice([900, 1800, 3600]))
                if now_s + 1.01 * math.dist(spot, home) / speed > dawn_s + busy * 28_800:
                    break
                appointment = {"earliest": max(0, at_s - 900), "latest": at_s + 900}
                window = rng.choice([appointment, {"latest": dawn_s + 28_800}, {}])
                needs = rng.choice([f"skill{n}", None, None])
                fruits.append(fruit_row(len(fruits), *spot, 1, dwell_s, needs=needs, **window))
    rng.shuffle(fruits)
    return csv_text(rows + fruits)


def judge(game_text, plan, *, return_home=False, fly_at=0, climb_rate=2.5):
    """Assert that the plan keeps every rule of the text. Returns the ids of the fruits eaten.

    Cells are plain seconds; a window may also be two times of day, which hold on each day.
    With `fly_at`, the text must have its fruits at their height already.
    """
    rows = list(csv.DictReader(io.StringIO(game_text)))
    fruits = [row for row in rows if row["Type"] == "F"]
    eaten = []
    for pacman, route in zip((row for row in rows if row["Type"] == "P"), plan.routes, strict=True):
        trips = trips_of(route)
        _judge_departures(pacman, trips, plan)
        for trip in trips:
            _judge_travel(pacman, trip, fruits, fly_at, climb_rate)
            meals = [(fruits[at.fruit_index], at) for at in trip if at.event == "eat"]
            _judge_meals(pacman, meals, plan)
            eaten += [fruit["id"] for fruit, _ in meals]
            goal = _place(pacman)
            if trip is trips[-1] and pacman.get("rule:end_lat"):
                goal.lat, goal.lon = float(pacman["rule:end_lat"]), float(pacman["rule:end_lon"])
                assert trip[-1].event == "end"
            elif not (return_home or fly_at or _number(pacman, "rule:trips", 1) > 1):
                continue
            assert reference_distance(trip[-1].position, goal) <= SLACK_M, "ends elsewhere"
    assert len(set(eaten)) == len(eaten), "eaten twice"
    return set(eaten)


def trips_of(route):
    """Its waypoints, in a list for each trip."""
    trips = []
    for waypoint in route.waypoints:
        if waypoint.event == "start":
            trips.append([])
        trips[-1].append(waypoint)
    return trips


def _judge_departures(pacman, trips, plan):
    allowed = _number(pacman, "rule:trips", 1)
    ready_s = first_s = _number(pacman, "rule:start", 0)
    assert 1 <= len(trips) <= allowed, "too many trips"
    assert allowed > 1 or trips[0][0].elapsed_s <= first_s + SLACK_S, "starts late"
    for trip in trips:
        left_s, ended_s = trip[0].elapsed_s, trip[-1].elapsed_s
        assert reference_distance(trip[0].position, _place(pacman)) <= SLACK_M, "starts elsewhere"
        assert left_s >= ready_s - SLACK_S, "sets off too early"
        if every_s := _number(pacman, "rule:every", 0):
            since_s = left_s - first_s
            if every_s % 86_400 == 0:
                since_s = (_wall(plan, left_s) - _wall(plan, first_s)).total_seconds()
            assert abs(math.remainder(since_s, every_s)) <= SLACK_S, "sets off at the wrong hour"
        assert ended_s - left_s <= _number(pacman, "rule:max_time") + SLACK_S, "too long"
        ready_s = ended_s + _number(pacman, "rule:turnaround", 0)


def _judge_travel(pacman, trip, fruits, fly_at, climb_rate):
    speed = float(pacman["Speed/Weight"])
    here, free_s = trip[0].position, trip[0].elapsed_s
    for at in trip[1:]:
        if at.event != "leave":
            is_climb = fly_at and (at is trip[1] or at is trip[-1])
            leg_s = reference_distance(here, at.position) / (
                min(speed, climb_rate) if is_climb else speed
            )
            assert at.elapsed_s >= free_s + leg_s - SLACK_S, "too fast"
            here, free_s = at.position, at.elapsed_s
        if at.event == "eat":
            free_s += _number(fruits[at.fruit_index], "Dwell", 0)
    assert trip[-1].elapsed_s >= free_s - SLACK_S, "leaves too soon"


def _judge_meals(pacman, meals, plan):
    skills = {pacman["id"], *_words(pacman, "rule:skills")}
    for fruit, at in meals:
        reach_m = _number(pacman, "Radius", 0) + SLACK_M
        assert reference_distance(at.position, _place(fruit)) <= reach_m, "out of reach"
        assert _words(fruit, "rule:needs") <= skills, "lacks a skill"
        if ":" in fruit.get("rule:earliest", ""):
            soon, just = (_wall(plan, at.elapsed_s + s) for s in (SLACK_S, -SLACK_S))
            assert f"{soon:%H:%M}" >= fruit["rule:earliest"], "too early in the day"
            assert f"{just:%H:%M}" < fruit["rule:latest"], "too late in the day"
        else:
            assert at.elapsed_s >= _number(fruit, "rule:earliest", 0) - SLACK_S, "too early"
            assert at.elapsed_s <= _number(fruit, "rule:latest") + SLACK_S, "too late"
    load = sum(_number(fruit, "rule:load", 0) for fruit, _ in meals)
    assert load <= _number(pacman, "rule:capacity") + 1e-9, "carries too much"


def _wall(plan, elapsed_s):
    moment = plan.start_time.astimezone(UTC) + timedelta(seconds=elapsed_s)
    return moment.astimezone(plan.time_zone or UTC).replace(tzinfo=None)


def _number(row, name, default=math.inf):
    return math.inf if row.get(name) == "any" else float(row.get(name) or default)


def _words(row, name):
    return set(filter(None, row.get(name, "").split(";")))


def _place(row):
    return SimpleNamespace(lat=float(row["Lat"]), lon=float(row["Lon"]), alt=_number(row, "Alt", 0))
