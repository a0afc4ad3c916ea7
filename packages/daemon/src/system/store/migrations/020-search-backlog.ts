export const searchBacklog = `
  -- Sessions that were indexed without the tails of their identifiers. A job works through them.
  CREATE TABLE search_backlog (
    session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE
  ) STRICT, WITHOUT ROWID;
  INSERT INTO search_backlog SELECT id FROM sessions;
`
