"""Read a table that a test spells out."""

import io

import openpyxl
import pytest

from pacroute.errors import PacrouteError, recorded_warnings
from pacroute.run.opening import parse_game
from pacroute.settings.table import ReadOptions, chosen
from pacroute.settings.values import InputFile

HEADER = "Type,id,Lat,Lon,Alt,Speed/Weight,Radius\n"
ONE_PACMAN = HEADER + "P,Ana,48.5,11.2,0,1.5,2\n"


def read(content, name="game.csv", **options):
    """A game. Any warning fails the test."""
    data = content.encode() if isinstance(content, str) else content
    return parse_game(InputFile(name, data), chosen(ReadOptions, options))


def workbook(*rows):
    """The bytes of an xlsx file with these rows."""
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


def warnings_of(content, name="game.csv", **options):
    with recorded_warnings(lambda _: None) as warnings:
        read(content, name, **options)
    return warnings


def read_warned(content, name="game.csv", **options):
    """A game, and the codes of its warnings."""
    with recorded_warnings(lambda _: None) as warnings:
        return read(content, name, **options), [warning.code for warning in warnings]


def refusal(content, name="game.csv", **options):
    with pytest.raises(PacrouteError) as raised:
        read_warned(content, name, **options)
    return raised.value


def places(game):
    return [(fruit.lat, fruit.lon) for fruit in game.fruits]
