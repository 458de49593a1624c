import json
from base64 import b64encode
from http.client import HTTPConnection

import pytest

from pacroute.editor import guard

JSON = {"Content-Type": "application/json"}


def ask(port, method, path, body=None, headers=()):
    connection = HTTPConnection("127.0.0.1", port, timeout=20)
    try:
        connection.request(method, path, body, dict(headers))
        response = connection.getresponse()
        return response.status, response.read()
    finally:
        connection.close()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:9"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_the_editors_own_host_and_origin_are_answered(port, headers, status):
    assert ask(port, "GET", "/", headers=headers)[0] == status
    assert ask(port, "POST", "/backdrop", '{"background": null}', JSON | headers)[0] == status


def test_a_request_that_announces_too_much_is_refused_unread(port):
    length = {"Content-Length": str(guard.LARGEST_REQUEST_BYTES + 1)}
    assert ask(port, "POST", "/open", headers=JSON | length)[0] == 413


def test_a_request_that_announces_no_length_is_capped_too(port, monkeypatch):
    monkeypatch.setattr(guard, "LARGEST_REQUEST_BYTES", 100)
    assert ask(port, "POST", "/open", iter([b" " * 101]), JSON)[0] == 413


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [("{}", {"Content-Type": "text/plain"}, 415), ("[]", JSON, 400), ("{", JSON, 400)],
)
def test_anything_but_a_json_object_is_refused(port, body, headers, status):
    assert ask(port, "POST", "/solve", body, headers)[0] == status


@pytest.mark.parametrize("path", ["/editor/main.js", "/../conftest.py", "/%2e%2e/app.py"])
def test_no_file_is_served(port, path):
    assert ask(port, "GET", path)[0] == 404


def test_a_path_in_a_request_is_neither_read_nor_written(port, tmp_path):
    path = tmp_path / "game.csv"
    path.write_text(on_disk := "id,Lat,Lon\nfrom disk,1,2\n")
    sent = b64encode(b"id,Lat,Lon\nsent,1,2\n").decode()
    opening = {"file": str(path), "data": sent, "options": {"zones": [str(path)]}}
    game = json.loads(ask(port, "POST", "/open", json.dumps(opening), JSON)[1])["game"]
    assert [fruit["id"] for fruit in game["fruit"]] == ["sent"]
    saving = {"file": str(path), "game": game, "format": "csv"}
    assert json.loads(ask(port, "POST", "/save", json.dumps(saving), JSON)[1])["data"]
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], on_disk)
