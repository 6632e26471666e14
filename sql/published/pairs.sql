-- One row is an announcement and a story that share a ticker within the lag window.
--
-- announcement_id: The announcement's id, exactly as in its listing.
-- story_id: The story's key in the news feed.
-- tickers: The tickers that both have, sorted.
-- lag_seconds: Story time minus announcement time, rounded down.
-- story_order: The story's place in time among the announcement's candidates, from 1.
-- previous_gap_seconds: The time since the previous candidate story.
-- next_gap_seconds: The time until the next candidate story.

select
    announcement_id,
    story_id,
    tickers,
    lag_seconds,
    story_order,
    previous_gap_seconds,
    next_gap_seconds
from stored.pairs
