import { SERVER_NAME } from '@handshake/hooks/install/server-entry'

/** JSON that has the plugin send a session a prompt as OpenCode starts. */
export const PROMPT_VARIABLE = 'HANDSHAKE_OPENCODE_PROMPT'

/** The plugin's half for 1.x, which also tells the MCP server which session calls it. */
export const v1Plugin = (label: string): string => `const V1_EVENTS = new Set([
  'session.idle', 'session.status', 'session.error', 'session.compacted',
  'permission.asked', 'permission.replied', 'question.asked', 'question.replied',
])

const sendFirstPrompt = async (client) => {
  const given = process.env.${PROMPT_VARIABLE}
  // Neither a reload nor an OpenCode that this one starts may send it again.
  delete process.env.${PROMPT_VARIABLE}
  if (!given) return
  const { id, agent, model, text } = JSON.parse(given)
  await client.session.promptAsync({ path: { id }, body: { agent, model, parts: [{ type: 'text', text }] } })
}

export const Handshake = async ({ directory, client }) => {
  // Not awaited: ${label} answers only once its plugins have loaded.
  sendFirstPrompt(client).catch(() => {})
  const reporter = createReporter(directory)
  const newSessions = new Set()
  const subagents = new Set()
  // A new session keeps its hint. Any later turn asks afresh, and what it is told is news for that turn.
  const startHints = new Map()
  const turnHints = new Map()

  return {
    event: async ({ event: { type, properties } }) => {
      if (type === 'session.created' && properties?.info) {
        const { id, parentID } = properties.info
        if (parentID) subagents.add(id)
        else newSessions.add(id)
      }
      const sessionID = properties?.sessionID
      if (!V1_EVENTS.has(type) || !sessionID) return
      if (type === 'session.idle') turnHints.delete(sessionID)
      reporter.report(type, sessionID, properties)
    },
    // What is added here is not stored, so every request of the session gets it again.
    'experimental.chat.system.transform': async ({ sessionID }, { system }) => {
      if (!sessionID || subagents.has(sessionID)) return
      if (!turnHints.has(sessionID)) {
        const isNew = newSessions.delete(sessionID)
        turnHints.set(sessionID, reporter.start(sessionID, isNew))
        if (isNew) startHints.set(sessionID, turnHints.get(sessionID))
      }
      const hints = new Set(await Promise.all([startHints.get(sessionID), turnHints.get(sessionID)]))
      const hint = [...hints].filter(Boolean).join('\\n\\n')
      // Each entry becomes a system message, and some models take only one.
      if (hint) system.push([...system.splice(-1), hint].join('\\n\\n'))
    },
    'tool.execute.before': async ({ tool, sessionID }, { args }) => {
      if (tool === '${SERVER_NAME}_checkpoint_session' && args) args.session_id ||= sessionID
    },
    // ${label} awaits this, but not the event handler.
    dispose: reporter.close,
  }
}`
