import { readToken } from '@handshake/core/daemon-process'
import type { Home } from '@handshake/core/home'
import type { Api } from '@handshake/daemon/api/operations/index'
import type { Register } from '../cli.ts'
import { createClient } from '../client.ts'
import { daemonState } from '../daemon-state.ts'
import { stdout } from '../terminal/stdout.ts'
import { resetClock } from '../terminal/words.ts'

/** Claude Code has written its JSON before Node has started. Anything else may leave a pipe open for good. */
const INPUT_WAIT = 100
const MAX_INPUT = 256 * 1024
const ANSWER_WAIT = 2000
const SILENT = 'Handshake is not answering'

export const statusline: Register = (program, { home }) => {
  program
    .command('statusline')
    .description("print one line on limits, for Claude Code's status line or tmux")
    .action(async () => {
      const late = new Promise<string>((resolve) => setTimeout(resolve, ANSWER_WAIT, SILENT))
      const line = await Promise.race([ask(home).catch(() => SILENT), late])
      stdout().write(`${line}\n`, () => process.exit())
    })
}

/** It starts no daemon, or a status bar would undo `daemon stop` within seconds. */
async function ask(home: Home): Promise<string> {
  const daemon = await daemonState(home)
  if (daemon.state !== 'answering') return daemon.state === 'stopped' ? 'Handshake is not running' : SILENT
  const input = await readInput().catch(() => undefined)
  return lineOf(await createClient(daemon.record.url, readToken(home)).post('statusline', { input }))
}

async function readInput(): Promise<unknown> {
  const { stdin } = process
  if (stdin.isTTY) return undefined
  let text = ''
  await new Promise<void>((resolve, reject) => {
    // On a busy machine the timer can be due before the first read.
    setTimeout(() => setImmediate(resolve), INPUT_WAIT)
    stdin.setEncoding('utf8').on('end', resolve).on('error', reject)
    stdin.on('data', (piece: string) => {
      if (text.length < MAX_INPUT) text += piece
    })
  })
  return text ? JSON.parse(text) : undefined
}

/** Only numbers and Handshake's own words. tmux would read a `#` in a title as a format. */
function lineOf({ agents, waiting }: Api['statusline']['output']): string {
  const parts = agents.flatMap(({ agent, limited, resetsAt, usedPercent }) => {
    if (limited) return `${agent} limited${resetsAt ? `, resets ${resetClock(resetsAt)}` : ''}`
    return usedPercent === null ? [] : `${agent} ${Math.floor(usedPercent)}%`
  })
  if (waiting > 0) parts.push(`${waiting} waiting`)
  return parts.join(' · ') || 'No limit reached'
}
