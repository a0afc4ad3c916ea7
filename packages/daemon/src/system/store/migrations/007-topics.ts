export const topics = `
  -- A handoff that someone wrote by hand has a file, but no checkpoint.
  CREATE TABLE topics (
    id         INTEGER PRIMARY KEY,
    project    TEXT NOT NULL,
    slug       TEXT NOT NULL,
    name       TEXT NOT NULL,
    status     TEXT NOT NULL,
    saved_at   INTEGER NOT NULL,
    checkpoint TEXT REFERENCES checkpoints (id) ON DELETE CASCADE,
    root       TEXT NOT NULL,
    absent     TEXT NOT NULL,
    body       TEXT NOT NULL,
    file       TEXT UNIQUE,
    stamp      TEXT
  ) STRICT;
  CREATE INDEX topics_by_project ON topics (project, status);
  CREATE INDEX topics_by_checkpoint ON topics (checkpoint);
`
