import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { serverArgv } from '../../packages/hooks/src/install/server-entry.ts'
import { median, timed } from '../measure.ts'
import type { Stage } from '../stage.ts'
import type { Scenario } from './scenario.ts'

const ROUNDS = 11
const HELLO = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'bench', version: '1' } }

/** What a starting agent waits for, when no daemon is running. */
export const mcp: Scenario = async (stage) => {
  await stage.handshake(['sync'])
  const [job, floor]: [number[], number[]] = [[], []]
  while (job.length < ROUNDS) {
    await stage.handshake(['daemon', 'stop'])
    floor.push(await timed(() => stage.node(['-e', '0'])))
    job.push(await untilToolsAreListed(stage))
  }
  await stage.handshake(['sync'])
  const figure = { value: median(job), floor: { name: 'node -e 0', value: median(floor) } }
  return [{ name: 'MCP server, until its tools are listed', unit: 'ms', ...figure, target: { times: 2 } }]
}

async function untilToolsAreListed(stage: Stage): Promise<number> {
  const [program = '', ...args] = serverArgv(stage.home, 'codex')
  const start = performance.now()
  const server = stage.start(program, args)
  const closed = once(server, 'close')
  const answers = createInterface(server.stdout)[Symbol.asyncIterator]()
  const tell = (message: object): void => void server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)

  tell({ id: 1, method: 'initialize', params: HELLO })
  await answers.next()
  tell({ method: 'notifications/initialized' })
  tell({ id: 2, method: 'tools/list' })
  const { value: list } = await answers.next()
  const time = performance.now() - start

  server.stdin.end()
  await closed
  if (!String(list).includes('"checkpoint_session"')) throw new Error(`The server listed no tools: ${list}`)
  return time
}
