export const agentIndex = `
  -- Without it, asking for the latest sessions of an agent that has few reads those of all the others.
  CREATE INDEX sessions_by_agent ON sessions (agent, updated_at);
`
