export const limits = `
  -- The last usage limit that each session hit. It outlasts the session's status, since it is the agent that is limited.
  CREATE TABLE limit_hits (
    session   TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    agent     TEXT NOT NULL,
    time      INTEGER NOT NULL,
    resets_at INTEGER
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX limit_hits_by_agent ON limit_hits (agent, time);

  INSERT INTO limit_hits (session, agent, time)
  SELECT id, agent, status_since FROM sessions WHERE status = 'error' AND status_reason = 'usage limit';

  -- The newest reading of each period over which an agent's plan counts use.
  CREATE TABLE usage_windows (
    agent         TEXT NOT NULL,
    name          TEXT NOT NULL,
    used_permille INTEGER NOT NULL,
    resets_at     INTEGER NOT NULL,
    time          INTEGER NOT NULL,
    PRIMARY KEY (agent, name)
  ) STRICT, WITHOUT ROWID;
`
