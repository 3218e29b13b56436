import sys

import pytest

from bot.cli import main


@pytest.mark.parametrize(
    ("command", "module", "extra"),
    [("mcp", "mcp", "mcp"), ("eval optimise set.csv --out out", "gepa", "optimise")],
)
def test_a_missing_extra_is_named_with_its_install_command(
    command, module, extra, monkeypatch, capsys
):
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.setattr(sys, "argv", ["redraft", *command.split()])
    with pytest.raises(SystemExit, match="2"):
        main()
    assert f"-m pip install 'redraft[{extra}]'" in capsys.readouterr().err
