-- One row is the settings that the marts depend on, as they were when this file was published.
--
-- zone: The exchange's time zone, for `timezone(zone, released_at)`.
-- opens_at: When normal trading starts, in that zone.
-- closes_at: When it ends.
-- window_seconds: The longest lag of a pair, either way.

select
    getvariable('zone')::text as zone, -- noqa: RF04
    getvariable('opens_at')::time as opens_at,
    getvariable('closes_at')::time as closes_at,
    getvariable('window_seconds')::bigint as window_seconds
