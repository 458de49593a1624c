def test_maze_alone_shows_its_help(cli):
    result = cli("maze")
    assert (result.code, result.out) == (0, cli("maze", "--help").out)
    assert "compare" in result.out
