-- One row is a tenth of the range of one system's probabilities: a point of its calibration curve. It is from the last
-- `infoflow evaluate`.
--
-- experiment: cross_validation or held_out.
-- task: link, first, back or anly.
-- system: bag_of_words, paper, default or starter.
-- pairs: The pairs whose probability lies in that tenth.
-- chance: Their mean probability.
-- observed: The share of them that are labelled 1.

select
    experiment,
    task,
    system,
    pairs,
    chance,
    observed
from stored.evaluation_calibration
