-- One row is an announcement that this year is the first to list, with all that its rows say.
-- Where they differ, the listing whose name sorts last stands. A path finds its document in any letter case.

with usable as (
    select *
    from compared_rows
    where reason is null and first_year = getvariable('year')
),

wanted as (
    select
        announcement_id,
        precedence,
        unnest([document, other_document]) as path
    from usable
),

located as (
    select
        w.announcement_id,
        d.*
    from wanted as w
    inner join document_files as d on lower(w.path) = lower(nfc_normalize(d.document))
    qualify row_number() over (
        partition by w.announcement_id order by w.precedence, w.path, w.path != d.document, d.document
    ) = 1
),

merged as (
    select
        announcement_id,
        list_distinct(flatten(list(tickers))) as codes,
        arg_min(released_at, precedence) as released_at,
        arg_min(title, precedence) as title,
        arg_min(price_sensitive, precedence) as price_sensitive,
        arg_min(document, precedence) as document,
        arg_min(file, precedence) as file,
        arg_min(line, precedence) as line,
        min(year) as year
    from usable
    group by announcement_id
)

select
    m.* replace (coalesce(l.document, m.document) as document),
    l.location,
    l.stamp
from merged as m
left join located as l on m.announcement_id = l.announcement_id
