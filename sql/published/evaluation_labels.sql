-- One row is a task and a subset of the labelled pairs, with how often the majority says 1 (the paper's Tables 5 and
-- 6).
--
-- subset: all, at any lag (Table 5); or training or held_out, within 24 hours (Table 6).
-- task: link, first, back or anly.
-- pairs: The pairs that have a majority for the task.
-- positives: Those of them that are labelled 1.
-- pair_share: Their share, from 0 to 1.
-- announcement_share: The share of the pairs' announcements that have a pair labelled 1.
-- story_share: The share of the pairs' stories that have a pair labelled 1.

with judged as (
    select
        m.announcement_id,
        m.story_id,
        p.lag_seconds >= -86400 and p.lag_seconds < 86400 as is_within_a_day,
        if(m.purpose = 'held_out', 'held_out', 'training') as used_for,
        unnest(['link', 'first', 'back', 'anly']) as task,
        unnest([m.is_link, m.is_first, m.is_back, m.is_anly]) as truth
    from majority_labels as m
    inner join pairs as p on m.announcement_id = p.announcement_id and m.story_id = p.story_id
),

subsets as (
    select
        *,
        unnest(if(is_within_a_day, ['all', used_for], ['all'])) as subset
    from judged
    where truth is not null
)

select
    subset,
    task,
    count(*) as pairs,
    count(*) filter (where truth) as positives,
    avg(truth::integer) as pair_share,
    count(distinct announcement_id) filter (where truth) / count(distinct announcement_id) as announcement_share,
    count(distinct story_id) filter (where truth) / count(distinct story_id) as story_share
from subsets
group by subset, task
order by list_position(['all', 'training', 'held_out'], subset), list_position(['link', 'first', 'back', 'anly'], task)
