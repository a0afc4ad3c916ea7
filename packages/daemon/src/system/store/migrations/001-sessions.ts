export const sessions = `
  CREATE TABLE sessions (
    id               TEXT PRIMARY KEY,
    agent            TEXT NOT NULL,
    native_id        TEXT NOT NULL,
    parent_native_id TEXT,
    parent_call_id   TEXT,
    forked_from      TEXT,
    restored_from    TEXT,
    restored_head    INTEGER,
    title            TEXT,
    title_source     TEXT,
    cwd              TEXT,
    project          TEXT,
    branch           TEXT,
    model            TEXT,
    status           TEXT NOT NULL,
    status_reason    TEXT,
    status_since     INTEGER NOT NULL,
    status_seen_at   INTEGER NOT NULL,
    started_at       INTEGER NOT NULL,
    updated_at       INTEGER NOT NULL,
    head             INTEGER,
    message_count    INTEGER NOT NULL,
    UNIQUE (native_id, agent)
  ) STRICT;
  CREATE INDEX sessions_by_time ON sessions (updated_at);
  CREATE INDEX sessions_by_project ON sessions (project, updated_at);
  CREATE INDEX sessions_by_parent ON sessions (parent_native_id) WHERE parent_native_id IS NOT NULL;
  CREATE INDEX sessions_by_origin ON sessions (restored_from) WHERE restored_from IS NOT NULL;
  CREATE INDEX sessions_by_status ON sessions (status) WHERE status <> 'stopped';

  CREATE TABLE transitions (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    time    INTEGER NOT NULL,
    status  TEXT NOT NULL,
    reason  TEXT
  ) STRICT;
  CREATE INDEX transitions_by_session ON transitions (session);

  -- How far each session's source has been read. A generation ends when the source stops continuing what was read.
  CREATE TABLE sources (
    session        TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    source         TEXT NOT NULL,
    caught_up      INTEGER NOT NULL,
    cursor         TEXT,
    reader_state   TEXT,
    reader_version INTEGER NOT NULL,
    generation     INTEGER NOT NULL,
    complete       INTEGER NOT NULL,
    saved_at       INTEGER NOT NULL
  ) STRICT;

  -- The raw records. Each chunk can be read by itself, from the state that its reader had just before it.
  CREATE TABLE chunks (
    id           INTEGER PRIMARY KEY,
    session      TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    format       TEXT NOT NULL,
    generation   INTEGER NOT NULL,
    reader_state TEXT,
    size         INTEGER NOT NULL,
    brotli       BLOB NOT NULL
  ) STRICT;
  CREATE INDEX chunks_by_session ON chunks (session);

  CREATE TABLE messages (
    id        INTEGER PRIMARY KEY,
    session   TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    parent    INTEGER,
    live      INTEGER NOT NULL,
    carried   INTEGER NOT NULL,
    role      TEXT NOT NULL,
    time      INTEGER,
    chunk     INTEGER,
    entry_key TEXT,
    parts     TEXT NOT NULL
  ) STRICT;
  CREATE INDEX messages_by_session ON messages (session, id, live, role);

  -- Every entry that has been applied, and the head that it left.
  CREATE TABLE entries (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    key     TEXT NOT NULL,
    message INTEGER,
    PRIMARY KEY (session, key)
  ) STRICT, WITHOUT ROWID;

  -- Records that were kept raw but not understood, or not kept at all, counted by kind.
  CREATE TABLE skipped (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    kind    TEXT NOT NULL,
    count   INTEGER NOT NULL,
    PRIMARY KEY (session, kind)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE hooks_seen (
    agent TEXT PRIMARY KEY,
    time  INTEGER NOT NULL
  ) STRICT;

  -- File contents, stored once under their SHA-256.
  CREATE TABLE blobs (
    hash   TEXT NOT NULL UNIQUE,
    size   INTEGER NOT NULL,
    brotli BLOB NOT NULL
  ) STRICT;

  CREATE TABLE side_files (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    name    TEXT NOT NULL,
    blob    TEXT NOT NULL REFERENCES blobs (hash),
    PRIMARY KEY (session, name)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX side_files_by_blob ON side_files (blob);
`
