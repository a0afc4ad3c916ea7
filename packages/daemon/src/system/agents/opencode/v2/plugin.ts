/** The plugin's half for 2.x. It runs in the server, once for each directory, and outlives the user's terminal. */
export const V2_PLUGIN = `const TURN_ENDS = ['session.execution.succeeded', 'session.execution.failed', 'session.execution.interrupted']
const V2_EVENTS = new Set([
  ...TURN_ENDS, 'session.execution.started', 'session.retry.scheduled', 'session.compaction.ended',
  'permission.asked', 'permission.replied', 'form.created', 'form.replied', 'form.cancelled',
])

const setup = async (context) => {
  // 1.x calls this too.
  if (!context.event) return
  const { directory } = context.location
  const reporter = createReporter(directory)
  const ownSessions = new Set()
  const subagents = new Set()
  // A new session keeps its hint. Any other turn asks afresh, since a session may be restored again while the server lives.
  const startHints = new Map()
  const turnHints = new Map()

  const receive = ({ type, data, location }) => {
    const sessionID = data?.sessionID ?? data?.form?.sessionID
    if (!sessionID) return
    // The events of every directory arrive here, and only some say which.
    if (location?.directory === directory) ownSessions.add(sessionID)
    else if (location) ownSessions.delete(sessionID)
    if (!ownSessions.has(sessionID)) return
    if (type === 'session.created' && data.parentID) subagents.add(sessionID)
    if (TURN_ENDS.includes(type)) turnHints.delete(sessionID)
    if (V2_EVENTS.has(type)) reporter.report(type, sessionID, { error: data.error })
  }
  const listen = async () => {
    for await (const event of context.event.subscribe()) receive(event)
  }
  listen().catch(() => {})

  // What is added here is not stored, so every request gets it again.
  await context.session.hook('context', async ({ sessionID, messages, system }) => {
    ownSessions.add(sessionID)
    if (subagents.has(sessionID)) return
    if (!turnHints.has(sessionID)) {
      // The session that starts the server is created before the plugin listens.
      const isNew = !startHints.has(sessionID) && messages.every(({ role }) => role !== 'assistant')
      turnHints.set(sessionID, reporter.start(sessionID, isNew))
      if (!startHints.has(sessionID)) startHints.set(sessionID, isNew ? turnHints.get(sessionID) : undefined)
    }
    for (const text of new Set(await Promise.all([startHints.get(sessionID), turnHints.get(sessionID)]))) {
      if (text) system.push({ type: 'text', text })
    }
  })
  return reporter.close
}`
