-- One row is an event of a kept story, numbered in the order of folding.

select
    *,
    row_number() over (partition by story_id order by event_at, file, line) as position
from candidate_events
where not is_duplicate and story_id in (select k.story_id from kept_stories as k)
order by story_id, position
