import pytest

from tests.features.paper.support import build, by_pair, one_pair


def test_lag_bins_are_closed_on_the_left_and_end_at_a_day():
    bins = {
        **{0: "[0, 5)", 299: "[0, 5)", 300: "[5, 15)", -1: "[-5, 0)", -300: "[-5, 0)", -301: "[-15, -5)"},
        **{86_399: "[960, 1440)", -86_400: "[-1440, -960)"},
    }
    lags = {str(lag): lag for lag in (*bins, 86_400, -86_401)}
    found = by_pair(build({"a": "Text."}, dict.fromkeys(lags, "Text."), lags))
    assert {int(story): each["time_lag"] for (_, story), each in found.items()} == {
        lag: {name} for lag, name in bins.items()
    }


@pytest.mark.parametrize(
    ("at", "zone", "expected"),
    [
        ("2006-02-14T23:14:00+00:00", "Australia/Sydney", {"announcement 10:00", "story 10:30"}),
        ("2006-06-14T13:44:00+00:00", "Australia/Sydney", {"announcement 23:30", "story 00:00"}),
        ("2006-04-01T15:44:00+00:00", "Australia/Sydney", {"announcement 02:30", "story 03:00"}),  # clocks go back
        ("2006-06-14T13:44:00+00:00", "Europe/London", {"announcement 14:30", "story 15:00"}),
    ],
)
def test_time_of_day_is_the_nearest_half_hour_on_the_exchanges_clock(at, zone, expected):
    assert one_pair("Text.", "Text.", lags={"s": 120}, at=at, zone=zone)["time_of_day"] == expected
