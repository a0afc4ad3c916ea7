import { type InstallContext, OWN_FILE_NOTICE } from '@handshake/hooks/install/installation'
import { SERVER_NAME } from '@handshake/hooks/install/server-entry'
import { SESSION_KEY } from './hint.ts'

/**
 * The extension that Pi loads from `path`. It passes events to the hook client and gives the model the daemon's
 * answer to a start or a prompt. Pi has no MCP client, so it also offers the tools: their list is written into it, which
 * lets Pi start without asking anyone, and each call goes through a stdio server of its own.
 */
export function extensionSource(path: string, { hook, server, tools = [] }: InstallContext): string {
  return `// ${OWN_FILE_NOTICE}
import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'

const SELF = ${JSON.stringify(path)}
const HOOK = ${JSON.stringify(hook)}
const SERVER = ${JSON.stringify(server)}
const TOOLS = JSON.parse(${JSON.stringify(JSON.stringify(tools))})
const HOOK_TIMEOUT_MS = 5000
const CALL_TIMEOUT_MS = 120000
const EXIT_WAIT_MS = 2000
const HINT_WAIT_MS = 1500

// Gives what the program printed. A server stops when its stdin ends, so that stays open until it has answered.
const run = ([program, ...args], input, { untilAnswered, ...options }) =>
  new Promise((resolve) => {
    // A running Pi keeps an extension that has been uninstalled.
    if (!existsSync(SELF)) return resolve('')
    const child = spawn(program, args, { ...options, stdio: ['pipe', 'pipe', 'ignore'] })
    let output = ''
    child.on('error', () => resolve('')).on('close', () => resolve(output.trim()))
    child.stdout.setEncoding('utf8').on('data', (text) => {
      output += text
      if (!untilAnswered || !output.endsWith('\\n')) return
      child.stdin.end()
      resolve(output)
    })
    child.stdin.on('error', () => resolve('')).write(JSON.stringify(input) + '\\n')
    if (!untilAnswered) child.stdin.end()
  })

const within = (ms, promise) =>
  new Promise((resolve) => {
    const timer = setTimeout(resolve, ms)
    promise.then(resolve).then(() => clearTimeout(timer))
  })

async function callTool(name, values, signal, { cwd, sessionManager }) {
  const params = { name, arguments: values, _meta: { '${SESSION_KEY}': sessionManager.getSessionId() } }
  const request = { jsonrpc: '2.0', id: 1, method: 'tools/call', params }
  const answer = await run(SERVER, request, { cwd, signal, timeout: CALL_TIMEOUT_MS, untilAnswered: true })
  // Pi marks a result as failed only when its tool throws.
  if (!answer) throw new Error(signal?.aborted ? 'Aborted' : 'Handshake did not answer. Run: handshake doctor')
  const { result, error } = JSON.parse(answer)
  if (error) throw new Error(error.message)
  if (result.isError) throw new Error(result.content.map(({ text }) => text).join('\\n'))
  return { content: result.content, details: {} }
}

export default function handshake(pi) {
  let queue = Promise.resolve()
  let hint
  // One at a time, so that events arrive in order. No failure of Handshake's may reach Pi.
  const send = ({ type }, { cwd, sessionManager }, more) => {
    const payload = { type, sessionId: sessionManager.getSessionId(), path: sessionManager.getSessionFile(), cwd, ...more }
    // With --no-session there is no file, and nothing to save.
    if (!payload.path) return Promise.resolve()
    queue = queue.then(() => run(HOOK, payload, { cwd: '/', timeout: HOOK_TIMEOUT_MS })).catch(() => {})
    return queue
  }

  // Pi awaits its handlers, so these return nothing.
  for (const type of ['agent_end', 'session_compact', 'session_tree']) {
    pi.on(type, (event, context) => void send(event, context))
  }
  pi.on('session_start', (event, context) => {
    const isNew = !context.sessionManager.getEntries().some(({ type }) => type === 'message')
    hint = send(event, context, { isNew })
  })
  pi.on('before_agent_start', async (event, context) => {
    const answers = [hint, send(event, context)].map((answer) => answer && within(HINT_WAIT_MS, answer))
    hint = undefined
    const content = (await Promise.all(answers)).filter(Boolean).join('\\n\\n')
    if (content) return { message: { customType: '${SERVER_NAME}', content, display: false } }
  })
  pi.on('session_shutdown', async (event, context) => {
    if (event.reason !== 'reload') await within(EXIT_WAIT_MS, send(event, context))
  })

  for (const { name, description, inputSchema } of TOOLS) {
    pi.registerTool({
      name: '${SERVER_NAME}_' + name,
      label: name,
      description,
      parameters: inputSchema,
      execute: (_id, values, signal, _onUpdate, context) => callTool(name, values, signal, context),
    })
  }
}
`
}
