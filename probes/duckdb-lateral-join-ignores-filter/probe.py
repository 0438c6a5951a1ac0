"""Filter on a column that comes from a left lateral join."""

import duckdb
from envcheck_probe import expect_equal, skip


def probe():
    # type: () -> None
    db = duckdb.connect()
    db.execute("CREATE TABLE shops AS SELECT range AS id FROM range(2)")
    db.execute("CREATE TABLE sales AS SELECT [0] AS shops, 40 AS amount")
    query = """
        SELECT id FROM shops LEFT JOIN (SELECT sum(amount) AS total FROM sales WHERE id = ANY(sales.shops)) sums ON true
        WHERE total IS NOT NULL
    """
    try:
        rows = db.execute(query)
    except Exception as error:
        if "Binder Error" not in str(error):
            raise
        skip("this version cannot run such a lateral join")
    expect_equal(rows.fetchall(), [[0]])
