import { appendFileSync, existsSync, readdirSync, readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished } from 'vitest'
import { ancestry } from '../../packages/core/src/processes.ts'
import { shellCommand } from '../../packages/core/src/shell.ts'
import { claudeTranscript } from './claude-transcript.ts'
import { eventually, HANDSHAKE, sandbox } from './sandbox.ts'
import { put } from './scratch.ts'
import { withOwnPath } from './tmux-terminal.ts'

const STAND_IN = fileURLToPath(new URL('stand-in-agent.cjs', import.meta.url))

export const isGone = (pid: number) => ancestry(pid).next().done === true
const inSeconds = (seconds: number) => Math.ceil(Date.now() / 1000) + seconds

/** A sandbox whose only agents are these stand-ins, which do what the test tells them. */
export function withStandIns(...names: string[]) {
  const box = withOwnPath(sandbox())
  const log = join(box.home, 'started')
  box.env.HANDSHAKE = HANDSHAKE
  for (const name of names)
    box.program(name, `#!/bin/sh\nexec ${shellCommand([process.execPath, STAND_IN])} "$0" "$@"\n`)

  const starts = () =>
    existsSync(log)
      ? readFileSync(log, 'utf8')
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line))
      : []
  onTestFinished(() => {
    for (const { pid } of starts()) if (!isGone(pid)) process.kill(pid, 'SIGKILL')
  })

  /** Waits for the nth start of any of them, from 1. */
  async function started(nth: number) {
    const start = await eventually(() => starts()[nth - 1] ?? expect.fail(`Only ${starts().length} have started.`))
    const orders = join(box.home, 'orders', String(start.pid))
    async function does(script: string) {
      renameSync(put(`${orders}.draft`, script), orders)
      await eventually(() => expect(!existsSync(orders) || isGone(start.pid)).toBe(true))
    }
    return {
      ...start,
      does,
      exits: (code: number) => does(`process.exit(${code})`),
      /** As Claude Code: opens a session, and takes a prompt in it. */
      async begins(prompt: string) {
        const transcript = claudeTranscript(box.home, box.project)
        await does(`hook(${JSON.stringify(transcript.hook('SessionStart', { source: 'startup' }))})`)
        transcript.prompt(prompt)
        return { ...transcript, hitsLimit: (seconds: number) => transcript.limit(1000 * inSeconds(seconds)) }
      },
      /** As Codex, in the session that it was told to resume. */
      hitsLimit(seconds: number) {
        const folder = join(box.home, '.codex', 'sessions')
        const isOwn = (file) => start.args.some((word) => file.endsWith(`${word}.jsonl`))
        const path = join(folder, readdirSync(folder, { recursive: true, encoding: 'utf8' }).find(isOwn) ?? '')
        const primary = { used_percent: 100, window_minutes: 300, resets_at: inSeconds(seconds) }
        for (const payload of [
          { type: 'task_started' },
          { type: 'token_count', rate_limits: { primary } },
          { type: 'task_complete', error: { message: 'Spent.', codex_error_info: 'usage_limit_exceeded' } },
        ])
          appendFileSync(path, `${JSON.stringify({ timestamp: new Date(), type: 'event_msg', payload })}\n`)
      },
    }
  }

  return { ...box, starts, started, configure: (text) => put(join(box.home, '.handshake', 'config.toml'), text) }
}
