"""Replace a row of a table that has an index on a column outside its key."""

import duckdb
from envcheck_probe import expect_equal, skip


def probe():
    # type: () -> None
    db = duckdb.connect()
    db.execute("CREATE TABLE jobs (id INT PRIMARY KEY, stage INT, tries INT)")
    db.execute("CREATE INDEX by_stage ON jobs (stage)")
    db.execute("INSERT INTO jobs VALUES (1, 10, 1)")
    try:
        db.execute("INSERT OR REPLACE INTO jobs VALUES (1, 20, 2)")
    except Exception as error:
        if "Parser Error" not in str(error) and "Conflict target" not in str(error):
            raise
        skip("this version refuses the statement")
    expect_equal(db.execute("SELECT stage, tries FROM jobs").fetchall(), [[20, 2]])
