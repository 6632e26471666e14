-- One row is a story that carried an announcement's content before its release: a lead for surveillance, not proof.
-- Only text that was on the wire before the minute of release counts, and only content that no earlier announcement
-- held. Previews and analysts' forecasts are left out. Neither the size of the lag nor the model's score is evidence.
--
-- announcement_id: The announcement's id, exactly as in its listing.
-- story_id: The story's key in the news feed.
-- tickers: The tickers that both have, sorted.
-- released_at: When the exchange released the announcement.
-- announcement_title: The announcement's headline.
-- price_sensitive: The exchange's flag; null where the listing does not say.
-- on_wire_at: When the first of the shared content went out.
-- story_title: The story's title as it stood before the release.
-- minutes_early: From on_wire_at to the release.
-- figures: The announcement's new figures that the story gave early, as the story wrote them.
-- passages: How many new sentences of the announcement the story reported early.
-- cites_sources: Whether the early text cites unnamed sources.
-- strength: How much new content was shared: the figures' weights, plus five times the passages' similarities, and
--     twice that in a headline, alert or first sentence. A row needs 6, or 3 if it cites unnamed sources.
-- excerpt: The story's sentence with the strongest match.

-- Weights are decimals, whose sums do not depend on the order of rows.
with matches as (
    select
        announcement_id,
        story_id,
        story_sentence,
        story_numeral as numeral,
        unit,
        announcement_value as figure,
        story_value,
        null as passage,
        weight::decimal(6, 2) as weight,
        0 as similarity,
        is_repeated
    from figure_matches
    union all
    select
        announcement_id,
        story_id,
        story_sentence,
        null as numeral,
        null as unit,
        null as figure,
        null as story_value,
        announcement_part || announcement_start as passage,
        (5 * similarity)::decimal(6, 2) as weight,
        similarity,
        is_repeated
    from passages
),

timed as (
    select
        m.*,
        a.released_at,
        s.published_at,
        -- Listings often give whole minutes, so a story in the minute of release is not known to be early.
        to_timestamp(epoch_ms(a.released_at) // 60000 * 60) as cutoff
    from matches as m
    inner join announcements as a on m.announcement_id = a.announcement_id
    inner join stories as s on m.story_id = s.story_id
),

-- An earlier announcement accounts for a figure that it gave too, and for a sentence that it fits about as well.
early as (
    select
        *,
        is_repeated or coalesce(max(weight) over rivals >= if(figure is null, 0.75 * weight, 0), false) as has_rival
    from timed
    window
        rivals as (
            partition by story_id, story_sentence, story_value order by released_at
            range between unbounded preceding and current row exclude group
        )
    qualify published_at < cutoff
),

-- A story leads with its news. Further down it describes the company, as announcements do too.
placed as (
    select
        e.* exclude (weight),
        e.weight * if(r.story_part != 'body' or r.story_start < 60, 2, 1) as weight,
        max(e.similarity) over (partition by e.announcement_id, e.story_id, e.story_sentence) as fit,
        r.story_part,
        r.story_start,
        r.story_end,
        r.role
    from early as e
    inner join sentence_roles as r
        on e.announcement_id = r.announcement_id and e.story_id = r.story_id and e.story_sentence = r.story_sentence
),

-- The most that a pair's strength can come to. Text is read only for those that can reach the threshold.
promising as (
    select
        announcement_id,
        story_id,
        cutoff,
        sum(weight) as most_strength
    from placed
    where not has_rival
    group by announcement_id, story_id, cutoff
    having most_strength >= 3
),

wording as (
    select
        p.announcement_id,
        p.story_id,
        arg_max(w.headline, (w.event_type = 'HEADLINE', w.event_at, w.file, w.line)) as title,
        bool_or(regexp_matches(
            concat_ws(' ', w.headline, w.take),
            '(?i)^exclusive\b|- ?sources?\b|term\ssheet|according\sto\s(?:\w+\s)?sources?\b'
            || '|\b(?:sources?|person)\s(?:said|says?|told)\b|\b(?:sources?|people|person|bankers?)\s'
            || '(?:familiar|briefed|close\sto|with\s(?:direct\s)?knowledge|who\s(?:declined|asked|had\sseen))'
        )) as cites_sources,
        bool_or(regexp_matches(w.headline, '(?i)^(?:(?:rpt|corrected|update \d+)-)*(?:preview|diary|poll) ?[-:]'))
            as is_called_preview,
        bool_or(regexp_matches(
            left(w.take, 400), '\b(?:is|are)\s(?:expected|due|forecast|likely|scheduled)\sto\s(?:report|post|publish)'
        )) as reads_as_preview
    from promising as p
    inner join story_events as w on p.story_id = w.story_id and p.cutoff > w.event_at
    group by p.announcement_id, p.story_id, p.most_strength
    having
        (cites_sources or p.most_strength >= 6)
        and is_called_preview is not true
        and (cites_sources or reads_as_preview is not true)
),

suspects as (
    select
        p.*,
        regexp_replace(
            substring(
                case p.story_part
                    when 'title' then s.title
                    when 'body' then s.body
                    else array_to_string(s.alerts, repeat(chr(10), 2))
                end,
                p.story_start + 1, p.story_end - p.story_start
            ), '\s+', ' ', 'g'
        ) as sentence
    from placed as p
    inner join wording as w on p.announcement_id = w.announcement_id and p.story_id = w.story_id
    inner join stories as s on p.story_id = s.story_id
),

-- Rivals lie within the lag window. Figures are also sought in the prose of the company's last half year.
companies as (
    select
        announcement_id,
        epoch(released_at) as epoch_seconds,
        unnest(tickers) as ticker
    from announcements
),

-- Both sides get their tickers first. Joined on value alone, every company's round figures would meet.
stated as materialized (
    select
        c.*,
        f.unit,
        f.value
    from announcement_figures as f
    inner join companies as c on f.announcement_id = c.announcement_id
    where f.is_prose and f.value in (select s.figure from suspects as s)
),

sought as materialized (
    select
        c.*,
        s.story_id,
        s.numeral,
        s.unit,
        s.figure
    from suspects as s
    inner join companies as c on s.announcement_id = c.announcement_id
),

-- A round figure recurs by chance, so it is old only beside another that the same announcement gave.
old_figures as (
    select distinct
        s.announcement_id,
        s.story_id,
        s.figure
    from sought as s
    inner join stated as earlier on s.ticker = earlier.ticker and s.unit = earlier.unit and s.figure = earlier.value
    where s.epoch_seconds - earlier.epoch_seconds between 1 and 190 * 86400
    qualify
        length(trim(translate(s.numeral, ',.', ''), '0')) >= 3
        or count(distinct s.figure) over (partition by s.announcement_id, s.story_id, earlier.announcement_id) >= 2
),

-- A sentence whose figures are all old is old news itself.
fresh as (
    select
        s.*,
        s.has_rival or o.figure is not null as is_old
    from suspects as s
    left join old_figures as o
        on s.announcement_id = o.announcement_id and s.story_id = o.story_id and s.figure = o.figure
    where
        regexp_matches(s.sentence, '(?i)\bsources?\b|familiar with')
        or not (
            s.role in ('background', 'analysis')
            or regexp_matches(s.sentence, '(?i)\b(?:analysts?|consensus|polled|poll of|has guided)\b')
        )
    qualify
        not is_old
        and bool_and(if(s.figure is null, null, is_old))
            over (partition by s.announcement_id, s.story_id, s.story_sentence)
        is not true
),

-- All that the story had said by each of its events. Takes are joined apart from headlines: a sentence can span two.
wire as (
    select
        story_id,
        event_at,
        regexp_replace(
            concat_ws(' ', string_agg(headline, ' ') over so_far, string_agg(take, ' ') over so_far), '\s+', ' ', 'g'
        ) as text
    from story_events
    where story_id in (select f.story_id from fresh as f)
    window so_far as (partition by story_id order by event_at, file, line)
),

-- An alert, a headline and a lead that say the same thing count once. A longer numeral counts from when it first
-- went out, even if its sentence was rewritten later.
content as (
    select
        f.announcement_id,
        f.story_id,
        f.passage,
        f.figure,
        min(f.numeral) as numeral,
        max(f.weight) as weight,
        max(f.fit) as fit,
        min(w.event_at) as on_wire_at,
        arg_max(f.sentence, (f.weight, f.sentence)) as sentence
    from fresh as f
    inner join wire as w on f.story_id = w.story_id and f.cutoff > w.event_at
    where
        contains(w.text, f.sentence)
        or (length(f.numeral) >= 3 and list_contains(regexp_extract_all(w.text, '\d+(?:[,.]\d+)*'), f.numeral))
    group by f.announcement_id, f.story_id, f.passage, f.figure
),

shared as (
    select
        announcement_id,
        story_id,
        min(on_wire_at) as on_wire_at,
        coalesce(list(numeral order by figure) filter (where figure is not null), []) as figures,
        count(passage) as passages,
        sum(weight)::double as strength,
        -- Among a year's pairs, hundreds share one precise figure by chance.
        count(figure) >= 2 or count(passage) >= 2 or max(fit) >= 0.4 as is_corroborated,
        arg_max(sentence, (weight, sentence)) as excerpt
    from content
    group by announcement_id, story_id
)

select
    s.announcement_id,
    s.story_id,
    p.tickers,
    a.released_at,
    a.title as announcement_title,
    a.price_sensitive,
    s.on_wire_at,
    w.title as story_title,
    round((epoch(a.released_at) - epoch(s.on_wire_at)) / 60, 2) as minutes_early,
    s.figures,
    s.passages,
    w.cites_sources,
    s.strength,
    s.excerpt
from shared as s
inner join wording as w on s.announcement_id = w.announcement_id and s.story_id = w.story_id
inner join pairs as p on s.announcement_id = p.announcement_id and s.story_id = p.story_id
inner join announcements as a on s.announcement_id = a.announcement_id
where if(w.cites_sources, s.strength >= 3, s.strength >= 6 and s.is_corroborated)
order by a.released_at, s.announcement_id, s.story_id
