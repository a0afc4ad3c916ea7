export const signs = `
  -- Signs that an agent was used, for which nothing has been saved so far. capture/stalls.ts weighs them.
  CREATE TABLE signs (
    agent   TEXT NOT NULL,
    cause   TEXT NOT NULL,
    session TEXT REFERENCES sessions ON DELETE CASCADE,
    kind    TEXT,
    count   INTEGER NOT NULL,
    time    INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX signs_by_agent ON signs (agent, cause);
  CREATE INDEX signs_by_session ON signs (session);
`
