-- One row is a feature family left out of the paper's best set for one task (its Table 8). It is from the last
-- `infoflow evaluate`.
--
-- task: link, first, back or anly.
-- family: The family that is left out.
-- description: What its features are.
-- f_with: Cross-validated F with the whole set, from 0 to 1.
-- f_without: The same without the family.
-- p_value: The two-sided p of the difference, by approximate randomisation.
-- significance: ** for a loss at p under 0.01, * for one under 0.05, and otherwise empty.

select
    task,
    family,
    description,
    f_with,
    f_without,
    p_value,
    case
        when f_without < f_with and p_value < 0.01 then '**'
        when f_without < f_with and p_value < 0.05 then '*'
        else ''
    end as significance
from stored.evaluation_ablation
