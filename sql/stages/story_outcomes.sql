-- One row is a story that may be about a company of the exchange: its time, its tickers, and whether it is kept.

select
    s.story_id,
    s.year,
    s.published_at,
    k.tickers,
    s.company_count,
    case
        when len(s.codes) = 0 then 'no_exchange_ticker'
        when s.is_test then 'test_story'
        when s.is_relayed then 'relayed_announcement'
        when s.in_language is not true then 'other_language'
        when k.tickers is null then 'outside_universe'
        else 'kept'
    end as outcome
from candidate_stories as s
left join kept_tickers as k on s.story_id = k.id
