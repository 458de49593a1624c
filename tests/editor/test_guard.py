import json
from base64 import b64encode
from http.client import HTTPConnection

import pytest

from pacroute.editor import guard
from tests.support.editor import post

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


def _damaged(value):
    """Each way to leave out one part of a request, or to put another kind of value there."""
    yield from (None, "a", -1, 1e400, [], [[]], {}, {"a": {}})
    if isinstance(value, dict):
        for key, part in value.items():
            yield {name: each for name, each in value.items() if name != key}
            yield from ({**value, key: other} for other in _damaged(part))
    elif isinstance(value, list) and value:
        yield from ([other, *value[1:]] for other in _damaged(value[0]))


def test_no_damaged_request_is_called_a_fault_of_our_own(port):
    rows = b"Type,id,Lat,Lon,Alt,Speed,Radius,n\nP,a,1,2,0,1,0,x\nF,b,1,2.001\nB,c,3,3,0,4,4,0,1\n"
    upload = {"file": "a.csv", "data": b64encode(rows).decode()}
    game = post(port, "/open", {**upload, "options": {}})[1]["game"]
    job = {"game": game, "file": "a.csv", "rules": {"dwell": "5", "end": "1,2"}, "beside": {}}
    requests = {
        "/open": {"files": [upload], "options": {"columns": {"id": "n"}, "sheet": "1"}},
        "/zones": upload,
        "/check": {"kind": "fruit", "piece": game["fruit"][0]},
        "/save": {**job, "format": "csv"},
        "/backdrop": {"background": {"tiles": "none", "attribution": "", "image": None}},
        "/ground": {"middle": {"lat": 1, "lon": 2}, "reach_m": 5, "beside": {"zones": []}},
    }
    for path, request in requests.items():
        assert post(port, path, {})[0] == 400
        for damaged in _damaged(request):
            status, answer = post(port, path, damaged)
            assert status == 400 or (
                status == 200 and "pacroute's own" not in str(answer["errors"])
            ), damaged
    for path in ("/solve", "/export", "/reorder", "/settings"):
        assert post(port, path, {})[0] == 400
    assert post(port, "/reorder", {**job, "order": [[[1]]]})[0] == 400
    assert post(port, "/open", {"file": "a.csv", "data": "not base64!", "options": {}})[0] == 400


@pytest.mark.parametrize("part", [b"[],", b"{},", b"0,0,0,0,0,0,"])
def test_a_request_of_mere_repetition_is_refused_unparsed(port, part):
    assert post(port, "/save", b'{"game":[' + part * 2_100_000)[0] == 413


def test_a_game_that_could_not_be_sent_back_does_not_open(port, monkeypatch):
    rows = b64encode(b"Lat,Lon\n" + b"1,2\n" * 100).decode()
    monkeypatch.setattr(guard, "LARGEST_REQUEST_BYTES", 5000)
    (error,) = post(port, "/open", {"file": "a.csv", "data": rows, "options": {}})[1]["errors"]
    assert error["code"] == "too-large"
