-- One row is a judgement that counts for nothing yet, because its announcement and story form no pair. It is kept,
-- and counts once they do. A document is unknown if it was never loaded, or was filtered or rejected.
--
-- announcement_id: The announcement's id, as the label gives it.
-- story_id: The story's key, as the label gives it.
-- annotator: Who judged.
-- origin: The file or page that it came from.
-- cause: Why there is no such pair.

select
    announcement_id,
    story_id,
    annotator,
    origin,
    cause
from stored.unmatched_labels
