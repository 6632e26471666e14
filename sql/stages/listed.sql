-- One row is an announcement, with where its document lies if it came with one.

select
    r.*,
    d.location,
    d.stamp
from judged_rows as r
left join document_files as d on r.document = d.document
where r.outcome = 'kept'
