export const origins = `
  -- The repository that a session from another machine worked in. Its recorded paths mean nothing here.
  CREATE TABLE origins (
    session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    origin  TEXT NOT NULL,
    bundle  TEXT REFERENCES blobs (hash),
    -- The worktree where the project was last found on this machine.
    found   TEXT
  ) STRICT;
  CREATE INDEX origins_by_bundle ON origins (bundle) WHERE bundle IS NOT NULL;

  -- What identifies this machine's repositories, kept because finding root commits walks the whole history.
  CREATE TABLE identities (
    stamp    TEXT PRIMARY KEY,
    identity TEXT NOT NULL
  ) STRICT;
`
