-- One row is one of a task's 25 surest wrong answers: the default model's, or the starter's where labels were too few.
-- It is from the last `infoflow evaluate`.
--
-- experiment: cross_validation or held_out.
-- task: link, first, back or anly.
-- system: default or starter.
-- announcement_id: The announcement's id, exactly as in its listing.
-- story_id: The story's key in the news feed.
-- truth: The annotators' majority.
-- chance: The probability that the system gave.
-- lag_seconds: Story time minus announcement time.
-- announcement_title: The announcement's headline.
-- story_title: The story's headline.

with ours as (
    select *
    from evaluation_predictions
    where system in ('default', 'starter')
    qualify system = 'default' or not bool_or(system = 'default') over (partition by experiment, task)
),

worst as (
    select
        *,
        row_number() over (partition by task order by abs(chance - 0.5) desc, announcement_id asc, story_id asc)
            as place
    from ours
    where truth != guess
    qualify place <= 25
)

select
    w.experiment,
    w.task,
    w.system,
    w.announcement_id,
    w.story_id,
    w.truth,
    w.chance,
    p.lag_seconds,
    a.title as announcement_title,
    s.title as story_title
from worst as w
left join pairs as p on w.announcement_id = p.announcement_id and w.story_id = p.story_id
left join announcements as a on w.announcement_id = a.announcement_id
left join stories as s on w.story_id = s.story_id
order by list_position(['link', 'first', 'back', 'anly'], w.task), w.place
