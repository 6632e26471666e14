-- One row is a company's month on the exchange's clock: how much of what it announced was reported, how fast, and
-- with what added. An announcement under two tickers counts for both.
--
-- ticker: The bare code.
-- month: The first day of the month of release.
-- announcements: How many it released.
-- assessed: Those that were reported, or that had news loaded in which they could have been.
-- reported: Those with a linked story.
-- coverage: reported / assessed, from 0 to 1; null where none could be assessed.
-- median_minutes_to_first_report: Over the reported announcements, counting only stories from the release on.
-- links: The links of these announcements.
-- background_share: The share of those links in which the story adds background.
-- analysis_share: The share in which it adds analysis or comment.
-- added_value_share: The share in which it adds either.

with added as (
    select
        announcement_id,
        count(*) filter (where is_back) as with_background,
        count(*) filter (where is_anly) as with_analysis,
        count(*) filter (where is_back or is_anly) as with_either
    from links
    group by announcement_id
),

outcomes as (
    select
        unnest(s.tickers) as ticker,
        date_trunc('month', s.local_time)::date as month,
        coalesce(u.reason, 'reported') as outcome,
        f.minutes_to_first_report_after_release,
        f.linked_stories,
        added.with_background,
        added.with_analysis,
        added.with_either
    from announcement_sessions as s
    inner join first_reports as f on s.announcement_id = f.announcement_id
    left join unreported_announcements as u on s.announcement_id = u.announcement_id
    left join added on s.announcement_id = added.announcement_id
)

select
    ticker,
    month,
    count(*) as announcements,
    count(*) filter (where outcome in ('reported', 'not_reported')) as assessed,
    count(*) filter (where outcome = 'reported') as reported,
    round(reported / nullif(assessed, 0), 4) as coverage,
    round(median(minutes_to_first_report_after_release), 2) as median_minutes_to_first_report,
    sum(linked_stories)::bigint as links,
    round(sum(with_background) / sum(linked_stories), 4) as background_share,
    round(sum(with_analysis) / sum(linked_stories), 4) as analysis_share,
    round(sum(with_either) / sum(linked_stories), 4) as added_value_share
from outcomes
group by ticker, month
order by ticker, month
