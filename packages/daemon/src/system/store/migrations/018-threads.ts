export const threads = `
  -- Set on every session of a thread, so that it outlives any one of them.
  CREATE TABLE pins (
    session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE
  ) STRICT;

  CREATE TABLE archives (
    session     TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    archived_at INTEGER NOT NULL
  ) STRICT;

  -- A copy that \`undo\` made. Unlike any other copy of an earlier moment, it stays in the thread of its origin.
  CREATE TABLE undos (
    session     TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    undone      TEXT NOT NULL,
    replaces    TEXT,
    saved_files TEXT,
    redone_at   INTEGER
  ) STRICT;
`
