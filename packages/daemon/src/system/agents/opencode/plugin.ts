import { OWN_FILE_NOTICE } from '@handshake/hooks/install/installation'
import type { Flavour } from './flavour.ts'
import { v1Plugin } from './v1/plugin.ts'
import { V2_PLUGIN } from './v2/plugin.ts'

/**
 * The plugin that OpenCode loads, be it 1.x or 2.x. It passes events to the hook client, which finds the daemon or
 * spools them, and gives the model the daemon's answer to the start of a session or a turn.
 */
export function pluginSource({ label, mayBeV2 }: Flavour, hook: readonly string[]): string {
  return `// ${OWN_FILE_NOTICE}
import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'

const [program, ...args] = ${JSON.stringify(hook)}
const EXIT_WAIT_MS = 2000
const HINT_WAIT_MS = 1500

// Gives what the hook printed.
const runHook = (payload) =>
  new Promise((resolve) => {
    // A running ${label} keeps a plugin that has been uninstalled.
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

const createReporter = (directory) => {
  const lastSent = new Map()
  let queue = Promise.resolve()
  // One at a time, so that events arrive in order. No failure of Handshake's may reach ${label}.
  const send = (type, sessionID, properties) => {
    queue = queue.then(() => runHook({ type, sessionID, directory, properties })).catch(() => {})
  }

  return {
    report(type, sessionID, properties) {
      // ${label} repeats itself at every step of a turn, and at every retry.
      const news = JSON.stringify([type, properties])
      if (lastSent.get(sessionID) === news) return
      lastSent.set(sessionID, news)
      send(type, sessionID, properties)
    },
    // Gives what the model is to be told.
    start: (sessionID, isNew) =>
      within(HINT_WAIT_MS, runHook({ type: isNew ? 'session.started' : 'session.resumed', sessionID, directory })),
    async close() {
      for (const sessionID of lastSent.keys()) send('session.closed', sessionID, {})
      lastSent.clear()
      await within(EXIT_WAIT_MS, queue)
    },
  }
}

${v1Plugin(label)}
${mayBeV2 ? FOR_V2 : ''}`
}

const FOR_V2 = `
${V2_PLUGIN}

// 2.x needs an object here, which early releases of 1.x would try to call. Only 1.x sets this variable.
const isV1 = process.env.OPENCODE_PID === String(process.pid)
export default isV1 ? Handshake : { id: 'handshake', server: Handshake, setup }
`
