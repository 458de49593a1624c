"""The table of columns. Readers, writers, balloons and the editor's inspector all work from it.

A number's unit, range and default are those of the piece's field that has its role as its name.
"""

from dataclasses import KW_ONLY, dataclass, field
from functools import cache, cached_property
from typing import Any

from pacroute.geometry.ranges import Range
from pacroute.geometry.units import DURATIONS, LENGTHS, SPEEDS, Units, angles
from pacroute.model.pieces import RULES, Fruit, Pacman, Quantity, quantities
from pacroute.model.rule_values import Rule


@dataclass(frozen=True)
class Column:
    """A role, and the names that claim it, without case or punctuation and with spaces between.

    loose_names: count only when no column has one of the `names`.
    faint_names: may well mean something else, so they count only when no others give a position.
    units: those that a header or a cell may name. Any other is refused.
    unit_stems: begin the names of a column that holds each row's unit.
    header, label: its name in a table that we write, and for people.
    shares: the role of a column that holds it together with another.
    is_always_written: any other number is left out where it has its default.
    is_in_plans: whether a plan's pins show it.
    """

    role: str
    names: str
    loose_names: str = ""
    _: KW_ONLY
    faint_names: str = ""
    units: Units = field(default_factory=dict)
    unit_stems: str = ""
    header: str = ""
    label: str = ""
    shares: str = ""
    is_always_written: bool = False
    is_in_plans: bool = True

    @cached_property
    def key(self) -> str:
        """Its name in a record: the role, unless that word alone would not claim it."""
        return self.role if self.role in self.names.split() else self.header

    @cached_property
    def quantity(self) -> Quantity:
        """A number's range and default."""
        return {**quantities(Fruit), **quantities(Pacman)}[self.role]

    @property
    def rule(self) -> Rule:
        """How a rule's cell is read."""
        return RULES[self.role]

    @property
    def valid(self) -> Range:
        """The range of a number or a rule."""
        return (self.rule if self.role in RULES else self.quantity).valid

    def is_written(self, value: Any) -> Any:
        """Whether a number, or which of an array of them, needs its cell. NaN is none."""
        return (value == value) & (self.is_always_written | (value != self.quantity.default))

    def text(self, value: float) -> str:
        """A number for people, with its unit."""
        return f"{value:.10g} {self.quantity.valid.unit}".rstrip()


def joined(stems: str, endings: str) -> str:
    """The names that are a stem and an ending."""
    return " ".join(stem + ending for stem in stems.split() for ending in endings.split())


_SIDE = "ref dir direction hem hemi hemisphere"

LATITUDE_WORDS = (
    "latitud latitudine breitengrad breedtegraad breddegrad breddgrad leveysaste enlem широта "
    "noorderbreedte zuiderbreedte"
)
LONGITUDE_WORDS = (
    "longitud longitudine längengrad laengengrad lengtegraad lengdegrad længdegrad längdgrad "
    "pituusaste boylam долгота довгота oosterlengte westerlengte"
)
"""Other languages' words that mean nothing else. Many more just say width and length."""

_WIDTHS = (
    "breite breedte bredde bredd leveys szerokość szerokosc šířka širina szélesség ширина πλάτος"
)
_LENGTHS = (
    "länge laenge lengte lengde længde längd pituus długość dlugosc délka dĺžka dužina dolžina "
    "hosszúság дължина μήκος"
)
_GEOGRAPHIC = (
    "geo geogr gps geographische geografische geografisk geografska zeměpisná földrajzi "
    "географска γεωγραφικό"
)


def _geographic(sizes: str) -> str:
    return f"{sizes} {joined(_GEOGRAPHIC, sizes)} {joined(sizes, 'geo geogr geograficzna')}"


def _either_way(one: str, other: str) -> str:
    return f"{joined(one, other)} {joined(other, one)}"


def _rule(role: str, label: str, units: Units | None = None) -> Column:
    """No name but `rule:ROLE` claims it."""
    units = DURATIONS if RULES[role].valid.unit == "s" else units
    return Column(role, "", units=units or {}, header=f"rule:{role}", label=label)


# In the order in which a table is written.
_ROWS = (
    Column(
        "type",
        "type",
        "kind role typ tipo rowtype objecttype",
        header="Type",
        is_always_written=True,
    ),
    Column("id", "id", "identifier", header="id", label="Id", is_always_written=True),
    Column("name", "name", "label title nom nombre nome naam"),
    Column(
        "lat",
        "lat latitude",
        "latitud latitudine lattitude breite breitengrad decimallatitude",
        faint_names=f"{LATITUDE_WORDS} {_geographic(_WIDTHS)} {_either_way('y', 'lat latitude')}",
        units=angles("north", "south"),
        header="Lat",
        label="Latitude",
        is_always_written=True,
        is_in_plans=False,
    ),
    Column(
        "lon",
        "lon lng long longitude",
        "longitud longitudine longtitude langengrad laengengrad decimallongitude",
        faint_names=(
            f"{LONGITUDE_WORDS} {_geographic(_LENGTHS)} "
            + _either_way("x", "lon lng long longitude")
        ),
        units=angles("east", "west"),
        header="Lon",
        label="Longitude",
        is_always_written=True,
        is_in_plans=False,
    ),
    Column(
        "y",
        "y northing",
        "north ycoord ycoordinate coordy pointy posy hochwert",
        faint_names="n nord norte noord " + _either_way("utm", "y n north northing"),
        units=LENGTHS,
    ),
    Column(
        "x",
        "x easting",
        "east xcoord xcoordinate coordx pointx posx rechtswert",
        faint_names="e ost est este oost " + _either_way("utm", "x e east easting"),
        units=LENGTHS,
    ),
    Column("latlon", "latlon latlng latlong latitudelongitude"),
    Column("lonlat", "lonlat lnglat longlat longitudelatitude"),
    Column(
        "point",
        "wkt geometry geom",
        "coordinates coords position location gps",
        faint_names=(
            "thegeom geopoint geopoint2d geolocation koordinaten coordonnées coordenadas "
            + _either_way("wkt", "geom geometry")
        ),
    ),
    Column("north/south", "ns northsouth " + joined("lat latitude gpslatitude", f"ns {_SIDE}")),
    Column("east/west", "ew eastwest " + joined("lon long longitude gpslongitude", f"ew {_SIDE}")),
    Column(
        "alt",
        "alt altitude",
        "agl heightagl heightaboveground",
        units=LENGTHS,
        unit_stems="alt altitude",
        header="Alt",
        label="Altitude",
        is_always_written=True,
    ),
    Column(
        "speed/weight",
        "speedweight speedorweight weightspeed",
        units=SPEEDS,
        header="Speed/Weight",
        is_always_written=True,
    ),
    Column(
        "speed",
        "speed",
        "velocity vel spd geschwindigkeit vitesse velocidad",
        units=SPEEDS,
        unit_stems="speed velocity",
        label="Speed",
        shares="speed/weight",
        is_always_written=True,
    ),
    Column("weight", "weight", label="Weight", shares="speed/weight", is_always_written=True),
    Column(
        "radius",
        "radius",
        "eatingradius eatradius rayon",
        units=LENGTHS,
        unit_stems="radius",
        header="Radius",
        label="Radius",
        is_always_written=True,
    ),
    Column(
        "dwell",
        "dwell dwelltime",
        "servicetime timeontarget",
        units=DURATIONS,
        unit_stems="dwell dwelltime servicetime",
        header="Dwell",
        label="Own dwell",
        is_in_plans=False,  # a stop shows the dwell that it had, its own or the plan's
    ),
    _rule("start", "Start"),
    _rule("max_time", "Longest trip"),
    _rule("trips", "Trips"),
    _rule("turnaround", "Turnaround"),
    _rule("every", "Sets off every"),
    _rule("end_lat", "End latitude", angles("north", "south")),
    _rule("end_lon", "End longitude", angles("east", "west")),
    _rule("capacity", "Capacity"),
    _rule("skills", "Skills"),
    _rule("earliest", "Earliest"),
    _rule("latest", "Latest"),
    _rule("load", "Load"),
    _rule("needs", "Needs"),
    Column("label", "rulelabel", header="rule:label", label="Label"),
)

COLUMNS_BY_ROLE = {column.role: column for column in _ROWS}
UNITS_OF_ROLE = {column.role: column.units for column in _ROWS if column.units}
RULE_COLUMNS = tuple(column for column in _ROWS if column.role in RULES)
TIMED_RULES = tuple(column for column in RULE_COLUMNS if column.units is DURATIONS)


@cache
def numbers_of(*kinds: type) -> tuple[Column, ...]:
    """The columns that hold a number of these kinds of piece, in the order of their fields."""
    roles = dict.fromkeys(role for kind in kinds for role in quantities(kind))
    return tuple(COLUMNS_BY_ROLE[role] for role in roles)


MEASURES = tuple(each for each in numbers_of(Pacman, Fruit) if each.role not in ("lat", "lon"))
"""The numbers that are no coordinates."""

MEASURE_ROLES = tuple(role for each in MEASURES for role in (each.role, each.shares) if role)
SCALED_ROLES = (*MEASURE_ROLES, *(each.role for each in TIMED_RULES))
"""Those whose numbers a unit may scale."""
