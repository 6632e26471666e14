-- One row is a point of one system's precision-recall curve. It is from the last `infoflow evaluate`.
--
-- experiment: cross_validation or held_out.
-- task: link, first, back or anly.
-- system: bag_of_words, paper, default, starter, timing or length.
-- threshold: The least probability that counts as yes.
-- precision: Precision at that threshold, from 0 to 1.
-- recall: Recall at that threshold, from 0 to 1.

select
    experiment,
    task,
    system,
    threshold,
    precision,
    recall
from stored.evaluation_precision_recall
