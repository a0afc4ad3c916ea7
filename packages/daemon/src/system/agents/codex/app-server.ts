import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { z } from 'zod'
import type { Host } from '../agent.ts'
import { toLines } from '../records.ts'
import { jsonOrText } from './content.ts'

const TIMEOUT_MS = 20_000
const INITIALIZE = 1
const QUESTION = 2

const Answer = z.object({
  id: z.number(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
})

/** Makes one request of a `codex app-server` of its own, and gives the result once that has exited. */
export function askAppServer(
  { executable, cwd, env }: Pick<Host, 'executable' | 'cwd' | 'env'>,
  request: { method: string; params: object },
): Promise<unknown> {
  const server = spawn(executable, ['app-server'], { cwd, env, stdio: ['pipe', 'pipe', 'ignore'], timeout: TIMEOUT_MS })
  const backstop = setTimeout(() => server.kill('SIGKILL'), TIMEOUT_MS * 1.25)
  let last: z.infer<typeof Answer> | undefined
  let problem = 'codex app-server gave no answer'
  const note = (error: Error): void => {
    problem = error.message
  }

  createInterface(server.stdout).on('line', (line) => {
    const answer = Answer.safeParse(jsonOrText(line)).data
    if (answer?.id === INITIALIZE && !answer.error) {
      server.stdin.write(toLines([{ method: 'initialized' }, { id: QUESTION, ...request }]))
    } else if (answer) {
      last = answer
      server.stdin.end()
    }
  })
  const clientInfo = { name: 'handshake', version: '0' }
  server.stdin.on('error', note).write(toLines([{ id: INITIALIZE, method: 'initialize', params: { clientInfo } }]))

  return new Promise((resolve, reject) => {
    server.on('error', note).on('close', () => {
      clearTimeout(backstop)
      if (last && !last.error) resolve(last.result)
      else reject(new Error(last?.error?.message ?? problem))
    })
  })
}
