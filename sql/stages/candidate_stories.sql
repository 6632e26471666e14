-- One row is a story that may be about a company of the exchange, with what the filters ask about it.

with folded as (
    select
        story_id,
        min(year) as year,
        min(event_at) as published_at,
        bool_or(language = upper(getvariable('language'))) as in_language,
        bool_or(regexp_matches(upper(products), '(^|\s)TEST(\s|$)')) as is_test,
        bool_or(upper(provider) = upper(getvariable('code'))) as is_relayed,
        string_agg(distinct upper(rics), ' ') as rics
    from candidate_events
    group by story_id
),

-- Indices (.AXJO) and currencies (AUD=) are no companies.
with_companies as (
    select
        * exclude (rics),
        [
            ric for ric in list_distinct(regexp_extract_all(rics, '[^\s,;]+'))
            if regexp_matches(ric, '^\w[\w&-]*\.\w+$')
        ] as companies
    from folded
)

select
    * exclude (companies),
    len(companies) as company_count,
    [split_part(ric, '.', 1) for ric in companies if ends_with(ric, upper(getvariable('suffix')))] as codes
from with_companies
