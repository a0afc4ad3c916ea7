export const tokens = `
  -- What a session spent on one model in a quarter of an hour, which in every time zone lies within one day.
  -- The sums leave out the requests that count for another session. Cost is in millionths of a dollar.
  CREATE TABLE tokens (
    quarter     INTEGER NOT NULL,
    session     TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    model       TEXT,
    earliest    INTEGER NOT NULL,
    latest      INTEGER NOT NULL,
    input       INTEGER NOT NULL,
    output      INTEGER NOT NULL,
    cache_read  INTEGER NOT NULL,
    cache_write INTEGER NOT NULL,
    cost        INTEGER NOT NULL,
    requests    TEXT NOT NULL
  ) STRICT;
  CREATE INDEX tokens_by_time ON tokens (quarter, latest, earliest);
  CREATE INDEX tokens_by_session ON tokens (session, quarter);
`
