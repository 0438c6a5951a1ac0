"""Insert with ON CONFLICT, spelling a column in another case than the table does."""

import duckdb
from envcheck_probe import expect_equal, skip


def probe():
    # type: () -> None
    db = duckdb.connect()
    db.execute("CREATE TABLE stock (id INT PRIMARY KEY, amount INT)")
    try:
        db.execute("INSERT INTO stock (id, Amount) SELECT 1, 25 ON CONFLICT DO NOTHING")
    except Exception as error:
        if "Parser Error" not in str(error):
            raise
        skip("this version has no ON CONFLICT")
    expect_equal(db.execute("SELECT id, amount FROM stock").fetchall(), [[1, 25]])
