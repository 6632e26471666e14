import pytest

from infoflow.config import read_config
from infoflow.errors import InputError


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"[pairing]\nwindow_day = 3", "pairing.window_day: unknown"),
        (b"[exchange]\nzone = 'Sydney'", "exchange.zone"),
        (b"[gates]\nmin_story_coverage = 95", "less than or equal to 1"),
        (b"[pairing", "not valid TOML"),
        ("[pairing]".encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, content, message):
    (tmp_path / "infoflow.toml").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_config(tmp_path / "infoflow.toml")


def test_a_file_saved_by_notepad_is_read(tmp_path):
    (tmp_path / "infoflow.toml").write_bytes(b"\xef\xbb\xbf[pairing]\r\nwindow_days = 3\r\n")
    assert read_config(tmp_path / "infoflow.toml").pairing.window_days == 3
