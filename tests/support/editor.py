"""What a user does in the editor."""

import json
import socket
from base64 import b64encode
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from threading import Thread

import uvicorn
from playwright.sync_api import expect

from pacroute import read_game
from tests.support.pages import button, settle


@contextmanager
def served(app):
    """The port at which this process serves it."""
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        yield listener.getsockname()[1]
        server.should_exit = True
        thread.join()


def _on_page(page, x, y):
    box = page.locator("#map").bounding_box()
    return box["x"] + x, box["y"] + y


def click_map(page, x, y):
    page.mouse.click(*_on_page(page, x, y))


def drag(page, start, end):
    settle(page)
    page.mouse.move(*_on_page(page, *start))
    page.mouse.down()
    page.mouse.move(*_on_page(page, *end), steps=3)
    page.mouse.up()


def choose_file(page, path, name="Open"):
    with page.expect_file_chooser() as chooser:
        button(page, name).click()
    chooser.value.set_files(path)


def open_file(page, path):
    choose_file(page, path)
    expect(page.locator("#file-name")).to_have_text(path.name, timeout=60_000)
    expect(button(page, "Save")).to_be_enabled()


def solve_in(page):
    button(page, "Solve").click()
    outcome = page.locator("#download:enabled, .message.error").first
    expect(outcome).to_be_visible(timeout=240_000)  # the search may have to compile
    expect(outcome).to_have_text("Download plan")


def download(page, name, folder):
    """Press a button, and return the path of the file that it gives."""
    with page.expect_download() as started:
        button(page, name).click()
    path = folder / "downloads" / started.value.suggested_filename
    started.value.save_as(path)
    return path


def saved_game(page, folder):
    return read_game(download(page, "Save", folder))


def drop_files(page, *paths):
    files = [[path.name, b64encode(path.read_bytes()).decode()] for path in map(Path, paths)]
    dropped = page.evaluate_handle(
        """(files) => {
            const dropped = new DataTransfer();
            for (const [name, data] of files) {
                const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
                dropped.items.add(new File([bytes], name));
            }
            return dropped;
        }""",
        files,
    )
    page.dispatch_event("#map", "drop", {"dataTransfer": dropped})


def asks_before_leaving(page):
    return page.evaluate("!dispatchEvent(new Event('beforeunload', { cancelable: true }))")


def post(port, path, request):
    """The status of the server's answer, and its last line as JSON if it is 200."""
    body = request if isinstance(request, bytes) else json.dumps(request)
    with closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        connection.request("POST", path, body, {"Content-Type": "application/json"})
        response = connection.getresponse()
        text = response.read()
    return response.status, json.loads(text.splitlines()[-1]) if response.status == 200 else text


def opened(port, *paths, **more):
    """What the server makes of these files."""
    files = [
        {"file": path.name, "data": b64encode(path.read_bytes()).decode()}
        for path in map(Path, paths)
    ]
    return post(port, "/open", {"files": files, "options": {}, **more})[1]
