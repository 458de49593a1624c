import pytest

from pacroute import Fruit, Game, Pacman
from pacroute.model.pieces import quantities
from pacroute.records.columns import COLUMNS_BY_ROLE, MEASURES
from pacroute.records.names import meaning
from tests.support.maps import read, written


def test_no_name_claims_two_roles():
    for column in COLUMNS_BY_ROLE.values():
        for name in [*column.names.split(), *column.loose_names.split(), column.header, column.key]:
            assert not name or meaning(name).role == column.role, name


@pytest.mark.parametrize("format", ["csv", "tsv", "xlsx", "geojson", "kml", "gpx"])
@pytest.mark.parametrize("column", MEASURES, ids=lambda column: column.role)
def test_every_number_of_the_table_survives_every_format(column, format):
    def piece(kind, **given):
        own = {column.role: 12.25} if column.role in quantities(kind) else {}
        return kind(**{"lat": 48.5, "lon": 11.25, **given, **own})

    game = Game(pacmans=[piece(Pacman, speed=2)], fruits=[piece(Fruit), Fruit(lat=48, lon=11)])
    assert 12.25 in (getattr(each, column.role, None) for each in (*game.pacmans, *game.fruits))
    assert read(written(game, format), format) == game
