export const laneBases = `
  -- Where a lane began. One outside git, or from before this table, has no row.
  CREATE TABLE lane_bases (
    lane   TEXT PRIMARY KEY REFERENCES lanes ON DELETE CASCADE,
    start  TEXT NOT NULL,
    target TEXT
  ) STRICT;

  -- How a lane's agent was started, as JSON, until it is known to have begun.
  CREATE TABLE lane_starts (
    lane  TEXT PRIMARY KEY REFERENCES lanes ON DELETE CASCADE,
    start TEXT NOT NULL
  ) STRICT;
`
