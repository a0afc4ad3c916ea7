export const pendingHints = `
  -- What a session's model is yet to be told. One that is not lasting lapses when the conversation moves on.
  CREATE TABLE pending_hints (
    id      INTEGER PRIMARY KEY,
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    lasting INTEGER NOT NULL,
    text    TEXT NOT NULL
  ) STRICT;
`
