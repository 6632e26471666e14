-- One row is a judgement whose announcement and story form no pair, with the cause.

with unmatched as (
    select l.*
    from labels as l
    anti join pairs as p on l.announcement_id = p.announcement_id and l.story_id = p.story_id
),

padded_ids as (
    select
        'announcement' as source,
        ltrim(announcement_id, '0') as bare_id,
        min(announcement_id) as id
    from announcements
    group by bare_id
    union all
    select
        'story' as source,
        ltrim(story_id, '0') as bare_id,
        min(story_id) as id
    from stories
    group by bare_id
)

select
    u.announcement_id,
    u.story_id,
    u.annotator,
    u.origin,
    case
        when a.announcement_id is null and pa.id is not null
            then 'the announcement id has lost its leading zeros, as happens in Excel: it should be ' || pa.id
        when s.story_id is null and ps.id is not null
            then 'the story id has lost its leading zeros, as happens in Excel: it should be ' || ps.id
        when a.announcement_id is null and s.story_id is null then 'unknown announcement and unknown story'
        when a.announcement_id is null then 'unknown announcement'
        when s.story_id is null then 'unknown story'
        when not list_has_any(a.tickers, s.tickers) then 'they share no ticker'
        else 'they are further apart than the lag window'
    end as cause
from unmatched as u
left join announcements as a on u.announcement_id = a.announcement_id
left join stories as s on u.story_id = s.story_id
left join padded_ids as pa on pa.source = 'announcement' and ltrim(u.announcement_id, '0') = pa.bare_id
left join padded_ids as ps on ps.source = 'story' and ltrim(u.story_id, '0') = ps.bare_id
order by u.announcement_id, u.story_id, u.annotator
