-- One row is a story and its place in a chain of UPDATEs. A story that was never updated is a chain of one.
-- The feed also reuses a PNAC for unrelated news, so a story continues the last one with its PNAC only if it comes
-- within a day of that one's last event, and that one was deleted or shares a ticker with it.
--
-- story_id: The story's key in the news feed.
-- chain_id: The first story of its chain.
-- chain_position: Its place in the chain, from 1.
-- chain_length: How many stories the chain has.
-- previous_story_id: The story that it replaces.
-- is_latest: Whether it is the last of its chain.
-- tickers: Bare codes, sorted.
-- published_at: The time of its first event.
-- story_title: Its last headline, or its first alert.
-- minutes_since_chain_start: The time since the chain's first story.

with last_events as (
    select
        story_id,
        max(event_at) as last_event_at
    from story_events
    group by story_id
),

followed as (
    select
        s.story_id,
        s.tickers,
        s.published_at,
        s.title,
        s.pnac,
        coalesce(
            s.pnac != ''
            and epoch(s.published_at) - epoch(lag(e.last_event_at) over same_code) <= 86400
            and (lag(s.deleted) over same_code or list_has_any(s.tickers, lag(s.tickers) over same_code)),
            false
        ) as is_update
    from stories as s
    left join last_events as e on s.story_id = e.story_id
    window same_code as (partition by s.pnac order by s.published_at, s.story_id)
),

numbered as (
    select
        *,
        count(*) filter (where not is_update) over (partition by pnac order by published_at, story_id) as chain_number
    from followed
)

select
    story_id,
    first_value(story_id) over in_chain as chain_id,
    row_number() over in_chain as chain_position,
    count(*) over (partition by pnac, chain_number) as chain_length,
    lag(story_id) over in_chain as previous_story_id,
    lead(story_id) over in_chain is null as is_latest,
    tickers,
    published_at,
    title as story_title,
    round((epoch(published_at) - epoch(first_value(published_at) over in_chain)) / 60, 2) as minutes_since_chain_start
from numbered
window in_chain as (partition by pnac, chain_number order by published_at, story_id)
order by published_at, story_id
