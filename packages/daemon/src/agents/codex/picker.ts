import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { z } from 'zod'
import type { Host } from '../agent.ts'
import { toLines } from '../records.ts'
import { jsonOrText } from './content.ts'

const TIMEOUT_MS = 20_000
const INITIALIZE = 1
const ANNOUNCE = 2

const Answer = z.object({ id: z.number(), error: z.object({ message: z.string() }).optional() })

/**
 * Codex's picker lists from its own database, which misses new files. Naming a thread through the app server enters it
 * there. That takes longer than the rest of a restore and resuming by id does not need it, so nobody need wait: the
 * promise never rejects, and a failure is only a warning.
 */
export function announce(threadId: string, title: string | undefined, host: Host): Promise<void> {
  const server = spawn(host.executable, ['app-server'], {
    cwd: host.cwd,
    env: host.env,
    stdio: ['pipe', 'pipe', 'ignore'],
    timeout: TIMEOUT_MS,
  })
  const backstop = setTimeout(() => server.kill('SIGKILL'), TIMEOUT_MS * 1.25)
  const request = title
    ? { method: 'thread/name/set', params: { threadId, name: title } }
    : { method: 'thread/read', params: { threadId } }
  let problem: string | undefined = 'codex app-server gave no answer'
  const fail = (error: Error): void => {
    problem &&= error.message
  }

  createInterface(server.stdout).on('line', (line) => {
    const answer = Answer.safeParse(jsonOrText(line)).data
    if (answer?.id === INITIALIZE && !answer.error) {
      server.stdin.write(toLines([{ method: 'initialized' }, { id: ANNOUNCE, ...request }]))
    } else if (answer) {
      problem = answer.error?.message
      server.stdin.end()
    }
  })
  const clientInfo = { name: 'handshake', version: '0' }
  server.stdin.on('error', fail).write(toLines([{ id: INITIALIZE, method: 'initialize', params: { clientInfo } }]))

  return new Promise((resolve) => {
    server.on('error', fail).on('close', () => {
      clearTimeout(backstop)
      if (problem) host.warn(`Codex may not list the session until it has been resumed by its id: ${problem}`)
      resolve()
    })
  })
}
