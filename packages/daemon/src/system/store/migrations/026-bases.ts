export const bases = `
  -- \`bases\` are checkpoint ids, as the machines that made them know them, with a space between.

  -- What the files of a checkpoint that came from another machine are, and were built on.
  CREATE TABLE received_bases (
    checkpoint TEXT PRIMARY KEY REFERENCES checkpoints (id) ON DELETE CASCADE,
    bases      TEXT NOT NULL
  ) STRICT;
  INSERT INTO received_bases
  SELECT id, id FROM checkpoints WHERE snapshot NOT NULL AND kind <> 'undo' AND session IN (SELECT session FROM origins);

  -- What a worktree's files are built on, from the time when a checkpoint of that session was put there.
  CREATE TABLE tree_bases (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    root    TEXT NOT NULL,
    since   INTEGER NOT NULL,
    bases   TEXT NOT NULL
  ) STRICT;
`
