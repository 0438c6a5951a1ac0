"""Filter a table with IN on the column that also joins it."""

import duckdb
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    db = duckdb.connect()
    db.execute("CREATE TABLE people AS SELECT 'p' || (range % 10) AS id FROM range(100)")
    db.execute("CREATE TABLE staff AS SELECT 'p' || range AS id, 'p' || range AS boss FROM range(3)")
    db.execute("CREATE TABLE desks AS SELECT 'p' || range AS owner FROM range(3)")
    query = """
        SELECT DISTINCT people.id FROM people JOIN staff ON staff.id = people.id
        LEFT JOIN desks ON desks.owner = staff.boss WHERE people.id IN ('p0')
    """
    expect_equal(db.execute(query).fetchall(), [["p0"]])
