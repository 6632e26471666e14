-- One row is the decision on one task at one retraining, whether or not the new model was promoted.
--
-- run_id: The run that published the decision.
-- published_at: When it did.
-- model_id: The model that was current after the decision.
-- recipe: evidence or paper.
-- task: link, first, back or anly.
-- scored_by: trained, or starter where labels were too few or did no better.
-- decision: What was decided, and why.
-- labelled_pairs: The pairs with a label for this task, held-out ones apart.
-- positives: Those of them that are labelled 1.
-- f_score: The out-of-fold F of what then scored the task, from 0 to 1.
-- candidate_f: The out-of-fold F of the model trained on the new labels.
-- candidate_log_loss: The out-of-fold log loss of the model trained on the new labels.
-- current_f: The out-of-fold F of the model that was current before.
-- current_log_loss: The out-of-fold log loss of the model that was current before.
-- starter_f: The out-of-fold F of the starter.
-- starter_log_loss: The out-of-fold log loss of the starter.
-- labels_hash: The hash of the labels that it was fitted on.
-- is_pinned: Whether the settings pinned this model.

select
    getvariable('run_id') as run_id,
    getvariable('published_at')::timestamptz as published_at,
    model_id,
    recipe,
    task,
    scored_by,
    decision,
    labelled_pairs,
    positives,
    f_score,
    candidate_f,
    candidate_log_loss,
    current_f,
    current_log_loss,
    starter_f,
    starter_log_loss,
    labels_hash,
    is_pinned
from added.model_tasks
