export const travel = `
  -- The name of the host that an imported session came from.
  CREATE TABLE session_machines (
    session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    name    TEXT NOT NULL
  ) STRICT;

  -- When a session's name, or its place among the pinned and the archived, last changed, and whether that was elsewhere.
  CREATE TABLE label_changes (
    session    TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    label      TEXT NOT NULL,
    changed_at INTEGER NOT NULL,
    received   INTEGER NOT NULL,
    PRIMARY KEY (session, label)
  ) STRICT, WITHOUT ROWID;
  INSERT INTO label_changes SELECT session, 'shelf', 0, 0 FROM pins UNION SELECT session, 'shelf', 0, 0 FROM archives;

  -- The journal entries that were written on another machine, with what they are known by on all.
  CREATE TABLE received_entries (
    entry INTEGER PRIMARY KEY REFERENCES journal ON DELETE CASCADE,
    key   TEXT NOT NULL
  ) STRICT;

  -- The notes that the remote has, each with a digest of what it said then.
  CREATE TABLE remote_notes (
    key    TEXT PRIMARY KEY,
    digest TEXT NOT NULL
  ) STRICT, WITHOUT ROWID;

  -- The projects of other machines. Their notes are kept under \`name\` until a clone is \`found\` here.
  CREATE TABLE note_places (
    name   TEXT PRIMARY KEY,
    origin TEXT NOT NULL,
    found  TEXT
  ) STRICT;
  -- Earlier versions kept a pulled context under the other machine's path.
  INSERT OR IGNORE INTO note_places (name, origin)
  SELECT origin ->> 'root' AS root, origin FROM origins
  WHERE root IN (SELECT project FROM context_versions UNION SELECT project FROM context_ledger)
    AND root NOT IN (
      SELECT project FROM sessions WHERE project NOT NULL
      UNION SELECT project FROM topics
      UNION SELECT project FROM context_versions WHERE kind <> 'pulled'
      UNION SELECT project FROM context_ledger WHERE id NOT LIKE 'pulled:%'
    );
`
