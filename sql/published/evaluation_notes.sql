-- One row is something that the last `infoflow evaluate` could not do, or a warning that it is out of date.
--
-- topic: labels, kappa, cross_validation, held_out, quick or out_of_date.
-- note: What is missing, and what would mend it.

with changed as (
    (
        select * from stored.majority_labels
        except
        select * from stored.evaluated_labels
    )
    union all
    (
        select * from stored.evaluated_labels
        except
        select * from stored.majority_labels
    )
)

select
    'out_of_date' as topic,
    'The labels have changed since they were evaluated, if they ever were. Run `infoflow evaluate`.' as note
where exists (select 1 from changed)
union all
select
    topic,
    note
from stored.evaluation_notes
