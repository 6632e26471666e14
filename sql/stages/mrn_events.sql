-- One row is a line of a Machine Readable News file as an event, with the reason if it cannot be used.
-- A line is a bare item or, in an archive, has the item under `data`. The story key takes the form of RNA's.

with parsed as (
    select
        line,
        strlen(item) as size_bytes,
        json_transform(
            if(json_valid(item), coalesce(json_extract(item, '$.data'), item::json), null),
            '{"altId": "text", "firstCreated": "timestamptz", "versionCreated": "timestamptz", "headline": "text",
            "body": "text", "language": "text", "provider": "text", "pubStatus": "text", "urgency": "integer",
            "subjects": ["text"], "audiences": ["text"]}'
        ) as news
    from items
),

fields as (
    select
        line,
        size_bytes,
        news is null as is_unreadable,
        unnest(news)  -- noqa: AL03
    from parsed
),

typed as (
    select
        line,
        size_bytes,
        strftime(firstcreated, '%Y%m%d%H%M%S') || altid as story_id,
        versioncreated as event_at,
        case
            when pubstatus in ('stat:canceled', 'stat:withheld') then 'DELETE'
            when urgency = 1 then 'ALERT'
            when trim(body) != '' then 'STORY_TAKE_OVERWRITE'
            else 'HEADLINE'
        end as event_type,
        nullif(trim(headline), '') as headline,
        nullif(replace(body, chr(13) || chr(10), chr(10)), '') as take,
        altid as pnac,
        array_to_string([substr(code, 4) for code in audiences if starts_with(code, 'NP:')], ' ') as products,
        array_to_string([substr(code, 4) for code in subjects if starts_with(code, 'N2:')], ' ') as topics,
        array_to_string([substr(code, 3) for code in subjects if starts_with(code, 'R:')], ' ') as rics,
        upper(language) as language,
        regexp_replace(provider, '^NS:', '') as provider,
        case
            when is_unreadable then 'it is not one item in valid JSON and UTF-8'
            when coalesce(altid, '') = '' then 'altId is missing'
            when firstcreated is null then 'firstCreated is missing or unreadable'
            when versioncreated is null then 'versionCreated is missing or unreadable'
        end as reason
    from fields
)

select
    *,
    event_type in ('HEADLINE', 'STORY_TAKE_OVERWRITE') as sets_title
from typed
order by line
