-- One row is one system's result on one task (the paper's Tables 7 and 9). Figures run from 0 to 1, and intervals are
-- by a bootstrap over companies. It is from the last `infoflow evaluate`.
--
-- experiment: cross_validation or held_out.
-- task: link, first, back or anly.
-- system: bag_of_words, paper, default, starter, timing, length, or annotators: the mean of each against the majority.
-- pairs: The labelled pairs that it is judged on.
-- positives: Those of them that are labelled 1.
-- precision: The share of the pairs it finds that are labelled 1.
-- precision_low: The lower end of its 95% interval.
-- precision_high: The upper end of its 95% interval.
-- recall: The share of the pairs labelled 1 that it finds.
-- recall_low: The lower end of its 95% interval.
-- recall_high: The upper end of its 95% interval.
-- f_score: The harmonic mean of precision and recall.
-- f_low: The lower end of F's 95% interval.
-- f_high: The upper end of F's 95% interval.
-- calibration_error: Expected calibration error, over ten equal bins.
-- p_against_bag_of_words: The two-sided p of its difference in F from bag_of_words, by approximate randomisation.
-- p_against_paper: The same, from paper.

select
    experiment,
    task,
    system,
    pairs,
    positives,
    precision,
    precision_low,
    precision_high,
    recall,
    recall_low,
    recall_high,
    f_score,
    f_low,
    f_high,
    calibration_error,
    p_against_bag_of_words,
    p_against_paper
from stored.evaluation_scores
