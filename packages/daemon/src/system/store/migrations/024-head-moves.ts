export const headMoves = `
  -- An undo checkpoint that was saved before HEAD was moved, with the branch that moved too, if one did.
  CREATE TABLE head_moves (
    checkpoint  TEXT PRIMARY KEY REFERENCES checkpoints (id) ON DELETE CASCADE,
    branch      TEXT,
    from_commit TEXT,
    to_commit   TEXT
  ) STRICT;
`
