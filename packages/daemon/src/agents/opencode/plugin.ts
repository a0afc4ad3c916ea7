import { OWN_FILE_MARK } from '@handshake/hooks/install/installation'

/** The plugin that OpenCode loads. It only passes events to the hook client, which finds the daemon or spools them. */
export function pluginSource(hook: readonly string[]): string {
  return `// ${OWN_FILE_MARK}, which overwrites edits. Remove it with: handshake uninstall
import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'

const [program, ...args] = ${JSON.stringify(hook)}
const EVENTS = new Set([
  'session.idle', 'session.status', 'session.error', 'session.compacted',
  'permission.asked', 'permission.replied', 'question.asked', 'question.replied',
])
const EXIT_WAIT_MS = 2000

const runHook = (payload) =>
  new Promise((resolve) => {
    // A running OpenCode keeps a plugin that has been uninstalled.
    if (!existsSync(new URL(import.meta.url))) return resolve()
    const child = spawn(program, args, { cwd: '/', stdio: ['pipe', 'ignore', 'ignore'], timeout: 5000 })
    child.on('error', resolve).on('close', resolve)
    child.stdin.on('error', resolve).end(JSON.stringify(payload))
  })

export const Handshake = async ({ directory }) => {
  const lastSent = new Map()
  let queue = Promise.resolve()
  // One at a time, so that events arrive in order. No failure of Handshake's may reach OpenCode.
  const send = (type, sessionID, properties) => {
    queue = queue.then(() => runHook({ type, sessionID, directory, properties })).catch(() => {})
  }

  return {
    event: async ({ event: { type, properties } }) => {
      const sessionID = properties?.sessionID
      if (!EVENTS.has(type) || !sessionID) return
      // OpenCode repeats "busy" at every step of a turn.
      const news = JSON.stringify([type, properties])
      if (lastSent.get(sessionID) === news) return
      lastSent.set(sessionID, news)
      send(type, sessionID, properties)
    },
    // OpenCode awaits this, but not the event handler.
    dispose: async () => {
      for (const sessionID of lastSent.keys()) send('session.closed', sessionID, {})
      lastSent.clear()
      await new Promise((resolve) => {
        const timer = setTimeout(resolve, EXIT_WAIT_MS)
        queue.then(() => resolve(clearTimeout(timer)))
      })
    },
  }
}
`
}
