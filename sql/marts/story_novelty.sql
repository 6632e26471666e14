-- One row is a story, with the share of its terms that no earlier story about one of its companies had used within
-- the lag window. A term is a word of six letters or more, or a number of two digits or more.
--
-- story_id: The story's key in the news feed.
-- tickers: Bare codes, sorted.
-- published_at: The time of its first event.
-- story_title: Its last headline, or its first alert.
-- terms: The distinct terms in its title, alerts and body.
-- new_terms: Those of them that are new.
-- novelty: new_terms / terms: 0 for a repeat, 1 for a story with nothing before it; null with no terms.

with numbered as (
    select
        story_id,
        tickers,
        published_at,
        title,
        row_number() over (order by published_at, story_id)::integer as story
    from stories
),

-- Whole numbers in place of text keep the sort below small.
terms as (
    select distinct
        n.story,
        hash(unnest(regexp_extract_all(
            lower(concat_ws(' ', s.title, array_to_string(s.alerts, ' '), s.body)), '[a-z]{6,}|\d[\d,.]*\d'
        ))) as term
    from stories as s
    inner join numbered as n on s.story_id = n.story_id
),

companies as (
    select
        story,
        epoch_ms(published_at) // 1000 as epoch_seconds,
        hash(unnest(tickers)) as company
    from numbered
),

uses as (
    select
        t.story,
        t.term,
        c.epoch_seconds - lag(c.epoch_seconds) over (partition by c.company, t.term order by t.story) as unused_seconds
    from terms as t
    inner join companies as c on t.story = c.story
),

stale as (
    select
        story,
        count(distinct term) as terms
    from uses
    where unused_seconds <= (select s.window_seconds from settings as s)
    group by story
),

totals as (
    select
        story,
        count(*) as terms
    from terms
    group by story
)

select
    n.story_id,
    n.tickers,
    n.published_at,
    n.title as story_title,
    coalesce(totals.terms, 0) as terms,
    coalesce(totals.terms, 0) - coalesce(stale.terms, 0) as new_terms,
    round(1 - coalesce(stale.terms, 0) / totals.terms, 4) as novelty
from numbered as n
left join totals on n.story = totals.story
left join stale on n.story = stale.story
order by n.story
