export const attention = `
  -- The process that a session runs in, as its hooks showed it. A pid alone may be someone else's by now.
  CREATE TABLE processes (
    session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    pid     INTEGER NOT NULL,
    started TEXT NOT NULL
  ) STRICT;

  CREATE TABLE tags (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    tag     TEXT NOT NULL,
    PRIMARY KEY (session, tag)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE journal (
    id      INTEGER PRIMARY KEY,
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    time    INTEGER NOT NULL,
    source  TEXT NOT NULL,
    text    TEXT NOT NULL
  ) STRICT;
  CREATE INDEX journal_by_session ON journal (session);

  -- A lane has a session of its own, without messages, which stands for it until its agent has said something.
  CREATE TABLE lanes (
    session    TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    name       TEXT NOT NULL,
    tool       TEXT NOT NULL,
    mode       TEXT,
    branch     TEXT,
    worktree   TEXT,
    created_at INTEGER NOT NULL,
    ended_at   INTEGER,
    -- Null until its agent has been started.
    tmux_socket  TEXT,
    tmux_session TEXT
  ) STRICT;
  CREATE UNIQUE INDEX live_lanes_by_name ON lanes (name) WHERE ended_at IS NULL;

  CREATE TABLE lane_sessions (
    session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    lane    TEXT NOT NULL REFERENCES lanes ON DELETE CASCADE
  ) STRICT;
  CREATE INDEX lane_sessions_by_lane ON lane_sessions (lane);
`
