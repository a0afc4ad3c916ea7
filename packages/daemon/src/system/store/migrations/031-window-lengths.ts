export const windowLengths = `
  -- How long each of a plan's windows lasts, where the agent has said.
  CREATE TABLE window_lengths (
    agent   TEXT NOT NULL,
    name    TEXT NOT NULL,
    minutes INTEGER NOT NULL,
    PRIMARY KEY (agent, name)
  ) STRICT, WITHOUT ROWID;
`
