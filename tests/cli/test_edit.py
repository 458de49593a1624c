import re
import signal
import socket
import subprocess
from threading import Thread

from playwright.sync_api import expect

from pacroute import services
from pacroute.editor import EditorServer
from tests.support import pages
from tests.support.batches import pond_text, put, put_games, tree
from tests.support.command import PACROUTE
from tests.support.editor import download, solve_in


def test_it_serves_the_game_until_ctrl_c(browser, tmp_path):
    rows = "".join(f"{text},1.00{n},2\n" for n, text in enumerate(pages.HOSTILE_IDS))
    (tmp_path / "pins.csv").write_text(f"id,lat,lon\n{rows}")
    flags = ["--pacman", "1,2.001,3,0", "--tiles", "none", "--no-browser"]
    with subprocess.Popen(
        [*PACROUTE, "edit", tmp_path / "pins.csv", *flags],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background would hand down an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            with pages.watched_page(browser) as page:
                page.goto(url)
                expect(page.locator("#file-name")).to_have_text("pins.csv")
                expect(page.locator("#counts")).to_have_text("1 Pacman · 3 fruits")
                assert page.evaluate("window.hacked") is None
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, "")


def test_it_listens_on_loopback_alone(cli, monkeypatch):
    addresses = []

    def note_address(server):
        with server._socket as listener:
            addresses.append(listener.getsockname()[0])

    monkeypatch.setattr(EditorServer, "run", note_address)
    assert cli("edit", "--no-browser", "--tiles", "none").code == 0
    assert addresses == ["127.0.0.1"]


def test_a_port_in_use_is_one_clear_error(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("edit", "--port", taken.getsockname()[1], "--no-browser", "--tiles", "none")
    assert result.code == 1
    assert "Give another --port" in result.err


def test_a_bad_game_fails_as_it_does_in_solve(cli, tmp_path):
    (tmp_path / "bad.csv").write_text("Type,Lat,Lon,Speed\nP,95,200,1\n")
    assert cli("edit", "bad.csv", "--no-browser", "--tiles", "none") == cli("solve", "bad.csv")


def test_without_the_extra_it_says_how_to_get_it(cli, monkeypatch):
    monkeypatch.setattr(services, "find_spec", lambda name: None)
    result = cli("edit", "--no-browser", "--tiles", "none")
    assert result.code == 3
    assert ".[editor]" in result.err


def test_it_opens_on_the_games_settings_and_gives_the_commands_bytes(
    browser, cli, monkeypatch, tmp_path
):
    put_games("a.csv")
    put("pond.geojson", pond_text())
    put(
        "pacroute.toml",
        'tiles = "none"\nbrowser = false\nreturn-home = true\nstart-time = 2030-06-01T09:00:00\n'
        'time-zone = "+02:00"\n[games."a*"]\ndwell = "1min"\nzones = "pond.geojson"\n'
        'color = "Ana=red"\nitinerary = true',
    )
    serve = EditorServer.run

    def use_the_page(server):
        (thread := Thread(target=serve, args=[server], daemon=True)).start()
        with pages.watched_page(browser) as page:
            page.goto(server.url)
            expect(page.get_by_label("Dwell (s)", exact=True)).to_have_value("60")
            solve_in(page)
            download(page, "Download plan", tmp_path)
        server._server.should_exit = True
        thread.join()

    monkeypatch.setattr(EditorServer, "run", use_the_page)
    assert cli("edit", "a.csv").err == ""
    assert list(tree("downloads").values()) == [cli("solve", "a.csv", "-o-", "--to=kml").raw]
