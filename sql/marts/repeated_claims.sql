-- One row is a figure that an announcement claimed, and a linked story that repeated it.
--
-- announcement_id: The announcement's id, exactly as in its listing.
-- story_id: The story's key in the news feed.
-- tickers: The tickers that both have, sorted.
-- released_at: When the exchange released the announcement.
-- lag_seconds: Story time minus announcement time.
-- story_order: 1 for the earliest story that repeated this figure.
-- unit: money, percent or number.
-- value: The claimed value in plain units: dollars, not cents or millions.
-- numeral: The numeral as the announcement wrote it.
-- story_value: The story's value in the same units.
-- story_numeral: The numeral as the story wrote it. Of several, the nearest to the claimed value.
-- is_exact: True if the story gave the value exactly, false if it rounded it.
-- rounding_share: How far rounding moved the value, as a share of it: 0.02 is 2% up.
-- is_claim_in_story: Whether the story too worded it as a claim.
-- statement: The announcement's sentence.

with announced as (
    select *
    from claims
    where source = 'announcement'
),

reported as (
    select *
    from claims
    where source = 'story'
),

-- A story's figure is matched to one place in the announcement, which may state the same claim in several.
matched as (
    select
        m.announcement_id,
        m.story_id,
        a.unit,
        a.value,
        m.story_numeral,
        m.story_value,
        m.is_exact,
        m.story_value / nullif(m.announcement_value, 0) - 1 as rounding_share,
        r.document_id is not null as is_claim_in_story
    from figure_matches as m
    inner join announced as a on m.announcement_id = a.document_id
    left join reported as r on m.story_id = r.document_id and m.story_part = r.part and m.story_start = r.part_start
    where
        (m.announcement_part = a.part and m.announcement_start = a.part_start)
        or (r.document_id is not null and m.unit = a.unit and m.announcement_value = a.value)
),

-- A figure as plain as 5% is too weak to be evidence of a link, but counts where both sides claim it.
-- Made first. Joined on value alone, every company's round figures would meet.
linked as materialized (
    select
        l.announcement_id,
        l.story_id,
        a.unit,
        a.value
    from links as l
    inner join announced as a on l.announcement_id = a.document_id
),

equal as (
    select
        l.announcement_id,
        l.story_id,
        l.unit,
        l.value,
        r.numeral as story_numeral,
        r.value as story_value,
        true as is_exact,
        0 as rounding_share,
        true as is_claim_in_story
    from linked as l
    inner join reported as r on l.story_id = r.document_id and l.unit = r.unit and l.value = r.value
),

repeats as (
    select * from matched
    union all
    select * from equal
),

nearest as (
    select
        r.*,
        a.numeral,
        a.statement
    from repeats as r
    inner join announced as a on r.announcement_id = a.document_id and r.unit = a.unit and r.value = a.value
    qualify row_number() over (
        partition by r.announcement_id, r.story_id, r.unit, r.value
        order by abs(r.rounding_share) asc, r.is_claim_in_story desc, r.story_numeral asc, a.part asc, a.part_start asc
    ) = 1
)

select
    l.announcement_id,
    l.story_id,
    l.tickers,
    l.released_at,
    l.lag_seconds,
    row_number() over (
        partition by l.announcement_id, n.unit, n.value order by l.published_at, l.story_id
    ) as story_order,
    n.unit,
    n.value,
    n.numeral,
    n.story_value,
    n.story_numeral,
    n.is_exact,
    if(n.is_exact, 0, n.rounding_share) as rounding_share,
    n.is_claim_in_story,
    n.statement
from nearest as n
inner join links as l on n.announcement_id = l.announcement_id and n.story_id = l.story_id
order by l.released_at, l.announcement_id, n.unit, n.value, story_order
