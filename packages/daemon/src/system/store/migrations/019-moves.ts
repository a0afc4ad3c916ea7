export const moves = `
  -- Each project's folder, under a mark that renaming it does not change.
  CREATE TABLE folders (
    mark     TEXT PRIMARY KEY,
    path     TEXT NOT NULL,
    identity TEXT,
    seen_at  INTEGER NOT NULL,
    -- Set once another folder stands for this one: what began before then is still this one's, should it turn up.
    until    INTEGER
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX folders_by_path ON folders (path);
  -- What was recorded in or below one path, until some time, is now at another.
  CREATE TABLE moves (
    id    INTEGER PRIMARY KEY,
    was   TEXT NOT NULL,
    now   TEXT NOT NULL,
    until INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE session_moves (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    move    INTEGER NOT NULL REFERENCES moves ON DELETE CASCADE,
    PRIMARY KEY (session, move)
  ) STRICT, WITHOUT ROWID;
`
