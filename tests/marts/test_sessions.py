from datetime import date

from tests.marts.given import mart

SESSIONS = "trading_days announcement_sessions"


def released(*times):
    return [{"announcement_id": str(number), "released_at": at} for number, at in enumerate(times)]


def test_the_event_date_is_the_first_session_that_can_react():
    expected = {
        "2025-03-03 09:59": ("pre_open", "2025-03-03"),
        "2025-03-03 10:00": ("trading", "2025-03-03"),
        "2025-03-03 16:00": ("after_close", "2025-03-04"),
        "2025-04-05 12:00": ("closed", "2025-04-07"),
        "2025-04-07 09:30": ("pre_open", "2025-04-07"),  # the day after the clocks go back
        "2025-04-17 17:00": ("after_close", "2025-04-22"),  # before Easter
        "2025-12-31 19:00": ("after_close", "2026-01-02"),
    }
    assert mart(SESSIONS, "session, event_date::text", announcements=released(*expected)) == list(expected.values())


def test_holidays_move_off_weekends_but_anzac_day_does_not():
    days = {day for (day,) in mart("trading_days", "day", announcements=released("2021-01-10", "2021-12-20"))}
    year = map(date.fromordinal, range(date(2021, 1, 1).toordinal(), date(2022, 1, 10).toordinal()))
    closed = [f"{day:%m-%d}" for day in year if day.weekday() < 5 and day not in days]
    assert closed == ["01-01", "01-26", "04-02", "04-05", "06-14", "12-27", "12-28", "01-03"]


def test_another_exchange_has_its_own_hours_and_takes_holidays_from_prices():
    priced = [date(2025, 2, day) for day in (3, 4, 5, 7, 10, 11)]
    given = {
        "settings": [{"zone": "Pacific/Auckland", "closes_at": "16:45"}],
        "announcements": released("2025-01-27 16:30+13:00", "2025-02-05 17:00+13:00"),
    }
    prices = [{"ticker": ticker, "date": day} for day in priced for ticker in "ABCDE"]
    assert mart(SESSIONS, "event_date::text", prices=prices, **given) == [("2025-01-27",), ("2025-02-07",)]
    # One company's gap may be its own trading halt.
    assert mart(SESSIONS, "event_date::text", prices=prices[::5], **given)[1] == ("2025-02-06",)


def test_confounders_share_a_ticker_within_one_trading_day_and_count_once():
    announcements = released(*(f"2025-03-{day} 11:00" for day in ("07", "07", "07", "10", "11")))
    announcements[0]["tickers"] = announcements[1]["tickers"] = ["KOA", "WOM"]
    announcements[2]["tickers"] = ["EMU"]
    announcements[3]["price_sensitive"] = True
    columns = "confounder_ids, same_day_confounders, sensitive_confounders"
    assert mart(SESSIONS, columns, announcements=announcements) == [
        (["1", "3"], 1, 1),
        (["0", "3"], 1, 1),
        ([], 0, 0),
        (["0", "1", "4"], 0, 0),
        (["3"], 0, 1),
    ]
