export const remote = `
  -- At most one row. \`head\` is the last commit that the remote is known to have taken from this machine.
  CREATE TABLE remote (
    url          TEXT NOT NULL,
    machine      TEXT NOT NULL PRIMARY KEY,
    head         TEXT,
    context_mark INTEGER
  ) STRICT;

  -- How much of each session the remote has.
  CREATE TABLE remote_pushed (
    session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    stamp   TEXT NOT NULL,
    mark    TEXT NOT NULL
  ) STRICT;

  -- How far each other machine's branch has been read.
  CREATE TABLE remote_pulled (
    machine TEXT PRIMARY KEY,
    head    TEXT NOT NULL
  ) STRICT;

  -- Files that could not be applied, which every pull tries again.
  CREATE TABLE remote_unread (
    machine  TEXT NOT NULL,
    revision TEXT NOT NULL,
    name     TEXT NOT NULL,
    UNIQUE (machine, revision, name)
  ) STRICT;
`
