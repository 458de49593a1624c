import csv
import os

from tests.support.batches import BAD_GAME, HEADER, put


def test_the_summary_has_a_row_for_each_game_failed_ones_too(batch):
    put("=a.csv", HEADER + "P,1,0,0,0,2,0\nF,x,0,0.001,0,1,\nF,x,0,0.001,0,1,\n")
    put("b, c.csv", BAD_GAME)
    put(os.fsdecode(b"caf\xe9.csv"), BAD_GAME)
    report = batch(".", summary="out/results.csv")
    with open("out/results.csv", newline="", encoding="utf-8") as stream:
        good, bad, odd = ({k: v for k, v in row.items() if v} for row in csv.DictReader(stream))
    assert good == {
        "input": "'=a.csv",
        "status": "ok",
        "pacmans": "1",
        "fruits": "2",
        "makespan_s": "55.660",
        "distance_m": "111.319",
        "warnings": "repeated-id",
    }
    assert bad == {
        "input": "b, c.csv",
        "status": "failed",
        "error_code": "out-of-range",
        "error_line": "2",
        "error": report["files"][1]["error"]["message"],
    }
    assert odd["input"] == r"caf\udce9.csv"
