-- One row is a model of pairs that was ever published. Its figures and decisions are in `model_history`.
--
-- model_id: The model, and its folder under `models/`.
-- recipe: evidence or paper.
-- labels_hash: The hash of the labels that it was fitted on.
-- starter_tasks: The tasks that the starter scores, sorted.
-- run_id: The run that first published it.
-- published_at: When it did.
-- is_current: Whether it is the model that scores now.

select
    model_id,
    arg_min(recipe, published_at) as recipe,
    arg_min(labels_hash, published_at) as labels_hash,
    coalesce(list_sort(list(distinct task) filter (where scored_by = 'starter')), []) as starter_tasks,
    arg_min(run_id, published_at) as run_id,
    min(published_at) as published_at,
    model_id in (select model_tasks.model_id from model_tasks) as is_current
from model_history
group by model_id
order by min(published_at)
