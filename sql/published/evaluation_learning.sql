-- One row is a point of the default model's learning curve. It is from the last `infoflow evaluate`.
--
-- task: link, first, back or anly.
-- labelled_pairs: The labelled pairs on offer. Each fold trains on those of them that lie outside it.
-- f_score: Cross-validated F on all the labelled pairs, from 0 to 1.
-- f_low: The lower end of F's 95% interval.
-- f_high: The upper end of F's 95% interval.

select
    task,
    labelled_pairs,
    f_score,
    f_low,
    f_high
from stored.evaluation_learning
