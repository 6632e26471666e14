-- One row is the text of an announcement that has one.
--
-- storage: view
-- announcement_id: The announcement's id, exactly as in its listing.
-- text: The extracted text, without the exchange's watermark.

select
    announcement_id,
    text
from stored.announcement_texts
