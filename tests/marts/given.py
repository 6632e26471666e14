"""Runs a mart on a few given rows, as an analyst would: on plain tables, with no variable set."""

import duckdb

from infoflow.warehouse.catalog import catalog

# The columns that marts read, each with the value of a row that does not give it.
TABLES = {
    "settings": "zone text default 'Australia/Sydney', opens_at time default '10:00', closes_at time default '16:00', "
    "window_seconds bigint default 604800",
    "announcements": "announcement_id text default 'a', tickers text[] default ['WOM'], released_at timestamptz, "
    "title text, price_sensitive boolean, has_text boolean default true",
    "stories": "story_id text default 's', tickers text[] default ['WOM'], published_at timestamptz, title text, "
    "body text, alerts text[] default [], deleted boolean default false, pnac text",
    "story_events": "story_id text default 's', event_at timestamptz, event_type text, headline text, take text, "
    "file text, line bigint",
    "pairs": "announcement_id text default 'a', story_id text default 's', tickers text[] default ['WOM'], "
    "lag_seconds bigint",
    "pair_scores": "announcement_id text default 'a', story_id text default 's', model_id text, "
    + ", ".join(f"p_{task} double, is_{task} boolean default false" for task in ("link", "first", "back", "anly"))
    + ", is_digest boolean",
    "news_days": "day date",
    "prices": "ticker text, date date",
    "announcement_figures": "announcement_id text, unit text default 'money', value double, "
    "is_prose boolean default true",
    "figure_matches": "announcement_id text default 'a', story_id text default 's', story_sentence integer, "
    "story_numeral text, unit text default 'money', story_value double, announcement_value double, weight float, "
    "is_repeated boolean default false",
    "passages": "announcement_id text default 'a', story_id text default 's', story_sentence integer, "
    "announcement_part text default 'body', announcement_start integer default 0, similarity float, "
    "is_repeated boolean default false",
    "sentence_roles": "announcement_id text default 'a', story_id text default 's', story_sentence integer, "
    "story_part text default 'body', story_start integer, story_end integer, role text default 'reported'",
}
MARTS = {table.name: table.query for table in catalog() if table.name not in TABLES}


def mart(names, columns, **given):
    """Builds the marts named, in order, and gives `columns` of the last. Times with no offset are Sydney's."""
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.execute("set timezone = 'Australia/Sydney'")
        for table, definition in TABLES.items():
            connection.execute(f"create table {table} ({definition})")
        for table, rows in ({"settings": [{"window_seconds": 604_800}]} | given).items():
            for row in rows:
                values = ", ".join("?" * len(row))
                connection.execute(f"insert into {table} ({', '.join(row)}) values ({values})", list(row.values()))
        # No result may depend on the zone of the analyst's session.
        connection.execute("set timezone = 'America/Los_Angeles'")
        for name in names.split():
            connection.execute(f"create table {name} as {MARTS[name]}")
        return connection.sql(f"select {columns} from {name}").fetchall()
