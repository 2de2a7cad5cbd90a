"""`--token @FILE`."""

import pytest

from facedown.cli.connecting import read_token


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])  # the last is Windows PowerShell's `>`
def test_a_token_is_read_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "token").write_bytes("fd_secret\r\n".encode(encoding))
    assert read_token(f"@{tmp_path}/token") == "fd_secret"


def test_a_file_that_is_not_text_is_named(tmp_path, capsys):
    (tmp_path / "token").write_bytes(b"\x1f\x8b\x08")
    with pytest.raises(SystemExit) as stop:
        read_token(f"@{tmp_path}/token")
    assert stop.value.code == 2
    assert (
        f"Cannot read the token from {tmp_path}/token. Line 1 is not UTF-8 text." in capsys.readouterr().err
    )
