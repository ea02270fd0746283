from replay.cli.columns import print_columns


def test_columns_line_up_by_their_width_on_a_terminal(capsys):
    print_columns([("名前", "a"), ("x", "two\nlines"), ("abcde", "")])
    assert capsys.readouterr().out.splitlines() == ["名前   a", "x      two lines", "abcde"]


def test_one_long_cell_does_not_push_the_other_rows(capsys):
    print_columns([("x" * 200, "a"), ("y", "b")])
    assert capsys.readouterr().out.splitlines()[1] == f"{'y':56}  b"
