export const thinning = `
  -- The time from which thinning measures ages. It follows the system's clock, but not its jumps.
  CREATE TABLE thinning_clock (
    id   INTEGER PRIMARY KEY CHECK (id = 1),
    time INTEGER NOT NULL
  ) STRICT;
`
