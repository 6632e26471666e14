-- One row is one system's answer for one labelled pair and task, from a model that never saw its label. It is from the
-- last `infoflow evaluate`.
--
-- storage: view
-- experiment: cross_validation or held_out.
-- task: link, first, back or anly.
-- system: bag_of_words, paper, default, starter, timing or length.
-- announcement_id: The announcement's id, exactly as in its listing.
-- story_id: The story's key in the news feed.
-- fold: The fold that the pair was tested in.
-- truth: The annotators' majority.
-- guess: The system's answer.
-- chance: The probability that the system gave.

select
    experiment,
    task,
    system,
    announcement_id,
    story_id,
    fold,
    truth,
    guess,
    chance
from stored.evaluation_predictions
