"""A piece's own rules in the inspector."""

from datetime import time

from playwright.sync_api import expect

import pacroute
from tests.support.editor import click_map, open_file, saved_game
from tests.support.games import RULED_GAME
from tests.support.pages import button


def test_an_opened_game_shows_its_rules_and_is_saved_with_them(page, tmp_path):
    pacroute.write(RULED_GAME, path := tmp_path / "week.csv")
    open_file(page, path)
    page.locator("#map").press("]")
    expect(page.locator("#fields [name=skills]")).to_have_value("soil;deep water")
    expect(page.locator("#fields [name=trips]")).to_be_visible()
    assert saved_game(page, tmp_path) == RULED_GAME


def test_rules_are_typed_and_emptied_and_an_end_half_by_half(page, tmp_path):
    button(page, "Add Pacman").click()
    click_map(page, 100, 300)
    page.locator("#fields summary").click()

    def type_in(**texts):
        for name, text in texts.items():
            page.locator(f"#fields [name={name}]").fill(text)
            page.keyboard.press("Enter")

    type_in(start="9:30 pm", max_time="25min", capacity="4", end_lat="48.5")
    expect(page.locator("#field-error")).to_contain_text("no end_lon")
    type_in(end_lon="11.2", capacity="")
    expect(page.locator("#field-error")).to_be_hidden()
    rules = saved_game(page, tmp_path).pacmans[0].rules
    assert rules == {"start": time(21, 30), "max_time": 1500, "end_lat": 48.5, "end_lon": 11.2}
