export const packs = `
  -- The parts of some messages of a session, a line of ASCII JSON each, compressed together. The column "parts" of such a
  -- message holds only the number of its line, in the pack whose first and last message it lies between.
  CREATE TABLE packs (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    first   INTEGER NOT NULL,
    last    INTEGER NOT NULL,
    size    INTEGER NOT NULL,
    brotli  BLOB NOT NULL
  ) STRICT;
  CREATE UNIQUE INDEX packs_by_session ON packs (session, last);

  -- The last chunk that a session had when it was compacted.
  CREATE TABLE compacted (
    session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    chunk   INTEGER NOT NULL
  ) STRICT, WITHOUT ROWID;
`
