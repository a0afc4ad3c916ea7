export const contextWriters = `
  -- The session that saved a version of a context or an entry of a ledger, where that could be told.
  CREATE TABLE context_writers (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    id      TEXT NOT NULL,
    PRIMARY KEY (session, id)
  ) STRICT, WITHOUT ROWID;
`
