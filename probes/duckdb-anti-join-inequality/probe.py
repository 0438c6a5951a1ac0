"""Find the visits that no payment precedes."""

import duckdb
from envcheck_probe import expect_equal, skip


def probe():
    # type: () -> None
    db = duckdb.connect()
    db.execute("CREATE TABLE visits (who INT, tick INT)")
    db.execute("INSERT INTO visits VALUES (1, 10), (1, 50)")
    db.execute("CREATE TABLE payments AS SELECT range::INT AS who, 30 AS tick FROM range(100)")
    query = "SELECT tick FROM visits v ANTI JOIN payments p ON v.who = p.who AND v.tick > p.tick"
    try:
        rows = db.execute(query)
    except Exception as error:
        if "Parser Error" not in str(error):
            raise
        skip("this version has no ANTI JOIN")
    expect_equal(rows.fetchall(), [[10]])
