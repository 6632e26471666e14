-- One row is one week's story in its final form. The last overwrite replaces the body, and later appends add to it.

with marked as (
    select
        *,
        coalesce(max(position) filter (where event_type = 'STORY_TAKE_OVERWRITE') over (partition by story_id), 0)
            as body_from
    from week_events
),

folded as (
    select
        story_id,
        arg_max(headline, position) filter (where sets_title) as last_headline,
        arg_max(headline, position) as any_headline,
        list(headline order by position) filter (where event_type = 'ALERT' and headline is not null) as alerts,
        string_agg(take, chr(10) order by position) filter (
            where starts_with(event_type, 'STORY_TAKE') and position >= body_from
        ) as body,
        list_sort(list_distinct(flatten(list(regexp_extract_all(topics, '\S+'))))) as topics,
        bool_or(event_type = 'DELETE') as deleted,
        arg_min(pnac, position) as pnac,
        arg_min(file, position) as file,
        arg_min(line, position) as line
    from marked
    group by story_id
)

select
    k.story_id,
    k.tickers,
    k.published_at,
    f.body,
    f.topics,
    f.deleted,
    f.pnac,
    k.company_count,
    k.year,
    f.file,
    f.line,
    coalesce(f.last_headline, f.alerts[1], f.any_headline) as title,
    coalesce(f.alerts, []) as alerts
from kept_stories as k
inner join folded as f on k.story_id = f.story_id
order by k.story_id
