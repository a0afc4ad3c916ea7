export const checkpoints = `
  -- A snapshot as compressed JSON, stored once under the SHA-256 of that JSON.
  CREATE TABLE snapshots (
    id     INTEGER PRIMARY KEY,
    hash   TEXT NOT NULL UNIQUE,
    size   INTEGER NOT NULL,
    brotli BLOB NOT NULL
  ) STRICT;

  CREATE TABLE snapshot_blobs (
    snapshot INTEGER NOT NULL REFERENCES snapshots ON DELETE CASCADE,
    blob     TEXT NOT NULL REFERENCES blobs (hash),
    PRIMARY KEY (snapshot, blob)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX snapshot_blobs_by_blob ON snapshot_blobs (blob);

  -- Ordered by sequence, because clocks can be set back.
  CREATE TABLE checkpoints (
    sequence   INTEGER PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE,
    session    TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    kind       TEXT NOT NULL,
    head       INTEGER,
    created_at INTEGER NOT NULL,
    snapshot   TEXT REFERENCES snapshots (hash),
    problem    TEXT,
    title      TEXT,
    summary    TEXT,
    decisions  TEXT,
    CHECK ((snapshot IS NULL) <> (problem IS NULL))
  ) STRICT;
  CREATE INDEX checkpoints_by_session ON checkpoints (session);
  CREATE INDEX checkpoints_by_position ON checkpoints (session, head, kind);
  CREATE INDEX checkpoints_by_snapshot ON checkpoints (snapshot);
`
