export const lostRaw = `
  -- Sessions that lost raw records to damage. Their messages hold what nothing else does, so they are never derived again.
  CREATE TABLE lost_raw (
    session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE
  ) STRICT, WITHOUT ROWID;
`
