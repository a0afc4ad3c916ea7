export const imports = `
  -- The sessions that came from another machine, with the times of the newest parcel, by that machine's clock.
  CREATE TABLE imports (
    session    TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    as_of      INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    -- JSON: the session that it was restored from, which may arrive later or never.
    origin     TEXT NOT NULL
  ) STRICT;
  CREATE INDEX imports_by_origin ON imports (origin ->> 'nativeId');
`
