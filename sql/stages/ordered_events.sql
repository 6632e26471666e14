-- One row is an event of a candidate story: its place in the order of folding, and whether it repeats another.
-- Events go by time, then by row. Rows of different files have no order, so within one instant the file with the
-- overwrite goes first; and of an event's copies, the one in the file that holds most of that instant counts.

with instants as (
    select
        rowid as event_row,
        story_id,
        event_at,
        content,
        year,
        file,
        line,
        count(*) over same_instant as events_in_file,
        bool_or(event_type = 'STORY_TAKE_OVERWRITE') over same_instant as has_overwrite
    from candidate_events
    window same_instant as (partition by story_id, event_at, file)
)

select
    event_row,
    story_id,
    year,
    file,
    row_number() over (partition by story_id order by event_at asc, has_overwrite desc, file asc, line asc) as position,
    row_number() over (
        partition by story_id, event_at, content order by events_in_file desc, file asc, line asc
    ) > 1 as is_duplicate
from instants
