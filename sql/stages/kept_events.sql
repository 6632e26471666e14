-- One row is an event of a kept story, with the week that the story is stored under.

select
    e.*,
    o.position,
    k.week
from candidate_events as e
inner join ordered_events as o on e.rowid = o.event_row
inner join kept_stories as k on e.story_id = k.story_id
where not o.is_duplicate
order by k.week
