-- One row is two annotators and a task, with their agreement on the pairs that both judged. It is from the last
-- `infoflow evaluate`.
--
-- task: link, first, back or anly.
-- annotator: One of the two.
-- other_annotator: The other.
-- is_excluded: Whether either is excluded, which keeps the row out of the mean.
-- pairs: The pairs that both judged.
-- agreement: The share of them on which they agree, from 0 to 1.
-- kappa: Cohen's kappa; null where both always gave the one same answer.

select
    task,
    annotator,
    other_annotator,
    is_excluded,
    pairs,
    agreement,
    kappa
from stored.evaluation_annotators
