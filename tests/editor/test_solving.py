"""Solving in the editor, and downloading the plan."""

import threading
from zipfile import ZipFile

from playwright.sync_api import expect

from pacroute.editor.fields import form_values
from pacroute.formats.registry import FORMATS
from pacroute.settings.table import SolveOptions, chosen
from tests.support import pages
from tests.support.command import SAMPLES
from tests.support.editor import download, open_file, solve_in
from tests.support.pages import button


def test_every_download_has_the_command_lines_bytes(page, cli, tmp_path):
    open_file(page, SAMPLES / "tiny.csv")
    page.get_by_label("Return home").check()
    page.get_by_label("Dwell (s)", exact=True).fill("7.5")
    solve_in(page)
    for known in FORMATS:
        if known.can("write_plan") and known.extensions and not known.is_mission:
            flags = ("--return-home", "--dwell", 7.5, "--tiles", "none", "--to", known.name)
            written = cli("solve", SAMPLES / "tiny.csv", "-o", "-", *flags)
            page.get_by_label("Plan format").select_option(known.name)
            assert download(page, "Download plan", tmp_path).read_bytes() == written.raw, known.name


def test_missions_come_in_a_zip_once_they_have_a_height(page, cli, tmp_path):
    open_file(page, SAMPLES / "tiny.csv")
    solve_in(page)
    page.get_by_label("Plan format").select_option("waypoints")
    button(page, "Download plan").click()
    expect(page.get_by_text("along or into the ground")).to_be_visible()
    page.get_by_text("More rules").click()
    page.get_by_label("Fly at").fill("30")
    with page.expect_response("**/solve*"):
        solve_in(page)
    cli("solve", SAMPLES / "tiny.csv", "--fly-at", 30, "-o", "tiny.waypoints")
    written = {path.name: path.read_bytes() for path in tmp_path.glob("tiny-*.waypoints")}
    with ZipFile(download(page, "Download plan", tmp_path)) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == written != {}


def test_the_two_makespans_are_the_command_lines(page, cli):
    open_file(page, SAMPLES / "campus.csv")
    page.get_by_label("Optimised").check()
    page.get_by_text("More rules").click()
    page.get_by_label("Search effort").select_option("0.25")
    solve_in(page)
    summary = cli("solve", SAMPLES / "campus.csv", "--optimize", "--effort", 0.25, "--json").json
    expect(page.locator("#greedy")).to_contain_text(f"{summary['greedy_makespan_s']:,.3f} s")
    expect(page.locator("#optimised")).to_contain_text(f"{summary['makespan_s']:,.3f} s")

    page.get_by_label("Greedy").check()
    button(page, "Solve").click()
    expect(page.locator("#greedy.shown")).to_be_visible()
    expect(page.locator("#optimised")).to_contain_text(f"{summary['makespan_s']:,.3f} s")
    page.get_by_label("Return home").check()
    button(page, "Solve").click()
    expect(page.locator("#optimised")).to_contain_text("Not tried yet")


def test_cancel_stops_the_search_itself(page, monkeypatch):
    from pacroute.run import job

    plans, plan_game = [], job.plan_game
    monkeypatch.setattr(job, "plan_game", lambda *given: plans.append(plan_game(*given)))
    open_file(page, SAMPLES / "airfield_1000.csv")
    page.get_by_label("Optimised").check()
    page.get_by_text("More rules").click()
    page.get_by_label("Search effort").select_option("16")
    button(page, "Solve").click()
    expect(page.locator("#task")).to_contain_text("Search", timeout=240_000)
    (solver,) = (thread for thread in threading.enumerate() if thread.name == "pacroute-solve")
    button(page, "Cancel").click()
    expect(button(page, "Solve")).to_be_visible()
    solver.join()
    assert plans == []
    expect(page.locator("#plan")).to_be_hidden()


def test_an_error_selects_its_culprit(page, cli, tmp_path):
    (tmp_path / "trap.csv").write_text(
        "Type,id,Lat,Lon,Alt,Speed/Weight,Radius\nP,Ana,1,1,0,1,0\nF,free,1,1.001,0,1\n"
        "F,caught,1.003,1.003,0,1\nB,pen,1.002,1.002,0,1.004,1.004,0,1\n"
    )
    open_file(page, tmp_path / "trap.csv")
    button(page, "Solve").click()
    said = cli("solve", "trap.csv", "--json").json["error"]["message"]
    expect(page.locator(".message.error")).to_contain_text(said.replace(" (line 5)", ""))
    expect(page.get_by_label("Id", exact=True)).to_have_value("caught")
    button(page, "Skip unreachable fruits").click()
    expect(page.locator("#legend")).to_contain_text("1 fruit left out")


def test_an_image_chosen_in_the_page_goes_into_the_replay(page, cli, tmp_path):
    (tmp_path / "site.png").write_bytes(pages.plain_png("#008000"))
    open_file(page, SAMPLES / "tiny.csv")
    page.get_by_text("Background and zones").click()
    page.locator("#background select").select_option(label="My own image")
    page.get_by_label("Image, north up").set_input_files(tmp_path / "site.png")
    page.get_by_label("Top left").fill("1.01, 2")
    page.get_by_label("Bottom right").fill("1, 2.01")
    with page.expect_response("**/backdrop"):
        button(page, "Apply").click()
    solve_in(page)
    assert pages.color_share(pages.map_pixels(page), (380, 320), "#008000", 100) == 1
    page.get_by_label("Plan format").select_option("html")
    flags = ("--image", "site.png", "--top-left", "1.01,2", "--bottom-right", "1,2.01")
    written = cli("solve", SAMPLES / "tiny.csv", "-o", "-", "--to", "html", *flags)
    assert download(page, "Download plan", tmp_path).read_bytes() == written.raw


def test_the_rules_of_real_work_are_the_command_lines(page, cli, tmp_path):
    open_file(page, SAMPLES / "campus.csv")
    page.get_by_text("More rules").click()
    typed = {
        "--max-time": "9min",
        "--trips": "2",
        "--turnaround": "1min",
        "--end": "37.427,-122.17",
    }
    for flag, text in typed.items():
        page.locator(f"#rules [data-flag='{flag}']").fill(text)
    page.get_by_label("Partial plan").check()
    solve_in(page)
    flags = [f"{flag}={text}" for flag, text in typed.items()]
    written = cli("solve", SAMPLES / "campus.csv", "-o", "-", "--partial", *flags)
    page.get_by_label("Plan format").select_option("csv")
    assert download(page, "Download plan", tmp_path).read_bytes() == written.raw
    expect(page.locator("#legend .status").first).to_contain_text("Trip 1 of")


def test_the_fields_begin_with_the_flags_as_they_are_typed():
    options = chosen(SolveOptions, {"trips": "any", "end": "48.5,11.2", "partial": True})
    assert form_values(options) == {"trips": "any", "end": "48.5,11.2", "partial": True}
