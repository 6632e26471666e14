"""The data dictionary, from the descriptions that the published file itself carries."""

from flask import Blueprint, render_template

from infoflow.web.site import Row, for_each_publish, published, site

pages = Blueprint("dictionary", __name__)


@for_each_publish
def tables() -> list[Row]:
    return published().rows("""
        with described as (
            select table_name, comment, estimated_size as row_count
            from duckdb_tables() where database_name = 'infoflow'
            union all
            select view_name, comment, null from duckdb_views() where database_name = 'infoflow' and not internal
        )
        select table_name as name, described.comment as description, row_count,
            list({name: column_name, type: data_type, description: c.comment} order by column_index) as "columns"
        from described join duckdb_columns() as c using (table_name)
        where c.database_name = 'infoflow'
        group by all order by name
    """)


@pages.get("/dictionary")
def dictionary() -> str:
    return render_template("dictionary.html", tables=tables(), database=site().warehouse.database)
