-- One row is a task, with the mean agreement of its annotators (the paper's Table 4). It is from the last `infoflow
-- evaluate`.
--
-- task: link, first, back or anly.
-- annotators: How many judged a pair that another judged too, excluded ones apart.
-- kappa: The mean of Cohen's kappa over every two of them.

select
    task,
    annotators,
    kappa
from stored.evaluation_kappa
