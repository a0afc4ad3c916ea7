export const contexts = `
  -- The highest version of a project and role is the live one. A project is a path, or a name until its path is known.
  CREATE TABLE context_versions (
    project  TEXT NOT NULL,
    role     TEXT NOT NULL,
    version  INTEGER NOT NULL,
    id       TEXT NOT NULL,
    saved_at INTEGER NOT NULL,
    kind     TEXT NOT NULL,
    base     INTEGER,
    state    TEXT NOT NULL,
    PRIMARY KEY (project, role, version)
  ) STRICT;

  CREATE TABLE context_ledger (
    sequence INTEGER PRIMARY KEY,
    id       TEXT NOT NULL,
    project  TEXT NOT NULL,
    role     TEXT NOT NULL,
    saved_at INTEGER NOT NULL,
    entry    TEXT NOT NULL
  ) STRICT;
  CREATE INDEX context_ledger_by_project ON context_ledger (project, role);
`
