import { OWN_FILE_NOTICE } from '@handshake/hooks/install/installation'
import { SERVER_NAME } from '@handshake/hooks/install/server-entry'

/**
 * The plugin that OpenCode loads. It passes events to the hook client, which finds the daemon or spools them, gives the
 * model the daemon's answer to a session's start, and tells the MCP server which session calls it.
 */
export function pluginSource(hook: readonly string[]): string {
  return `// ${OWN_FILE_NOTICE}
import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'

const [program, ...args] = ${JSON.stringify(hook)}
const EVENTS = new Set([
  'session.idle', 'session.status', 'session.error', 'session.compacted',
  'permission.asked', 'permission.replied', 'question.asked', 'question.replied',
])
const EXIT_WAIT_MS = 2000
const HINT_WAIT_MS = 1500

// Gives what the hook printed.
const runHook = (payload) =>
  new Promise((resolve) => {
    // A running OpenCode keeps a plugin that has been uninstalled.
    if (!existsSync(new URL(import.meta.url))) return resolve()
    const child = spawn(program, args, { cwd: '/', stdio: ['pipe', 'pipe', 'ignore'], timeout: 5000 })
    const chunks = []
    child.on('error', () => resolve()).on('close', () => resolve(Buffer.concat(chunks).toString().trim()))
    child.stdout.on('data', (chunk) => chunks.push(chunk))
    child.stdin.on('error', () => resolve()).end(JSON.stringify(payload))
  })

const within = (ms, promise) =>
  new Promise((resolve) => {
    const timer = setTimeout(resolve, ms)
    promise.then(resolve, () => resolve()).then(() => clearTimeout(timer))
  })

export const Handshake = async ({ directory }) => {
  const lastSent = new Map()
  const newSessions = new Set()
  const hints = new Map()
  let queue = Promise.resolve()
  // One at a time, so that events arrive in order. No failure of Handshake's may reach OpenCode.
  const send = (type, sessionID, properties) => {
    queue = queue.then(() => runHook({ type, sessionID, directory, properties })).catch(() => {})
  }

  return {
    event: async ({ event: { type, properties } }) => {
      if (type === 'session.created' && properties?.info) {
        const { id, parentID } = properties.info
        if (parentID) hints.set(id, undefined)
        else newSessions.add(id)
      }
      const sessionID = properties?.sessionID
      if (!EVENTS.has(type) || !sessionID) return
      // What a resumed session was told is news for one turn.
      if (type === 'session.idle' && !newSessions.has(sessionID)) hints.set(sessionID, undefined)
      // OpenCode repeats "busy" at every step of a turn.
      const news = JSON.stringify([type, properties])
      if (lastSent.get(sessionID) === news) return
      lastSent.set(sessionID, news)
      send(type, sessionID, properties)
    },
    // What is added here is not stored, so every request of the session gets it again.
    'experimental.chat.system.transform': async ({ sessionID }, { system }) => {
      if (sessionID && !hints.has(sessionID)) {
        const type = newSessions.has(sessionID) ? 'session.started' : 'session.resumed'
        hints.set(sessionID, within(HINT_WAIT_MS, runHook({ type, sessionID, directory })))
      }
      const hint = await hints.get(sessionID)
      // Each entry becomes a system message, and some models take only one.
      if (hint) system.push([...system.splice(-1), hint].join('\\n\\n'))
    },
    'tool.execute.before': async ({ tool, sessionID }, { args }) => {
      if (tool === '${SERVER_NAME}_checkpoint_session' && args) args.session_id ||= sessionID
    },
    // OpenCode awaits this, but not the event handler.
    dispose: async () => {
      for (const sessionID of lastSent.keys()) send('session.closed', sessionID, {})
      lastSent.clear()
      await within(EXIT_WAIT_MS, queue)
    },
  }
}
`
}
