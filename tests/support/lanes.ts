import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { openDatabase } from '../../packages/daemon/src/system/store/database.ts'
import { eventually, sandbox } from './sandbox.ts'
import { put, scratchFolder } from './scratch.ts'

/** Writes down how it was started, and then what is typed. */
export const STAND_IN = `#!${process.execPath}
const { appendFileSync, writeFileSync } = require('node:fs')
const { argv, env, pid } = process
writeFileSync(env.HOME + '/started.json', JSON.stringify({ args: argv.slice(2), cwd: process.cwd(), env, pid }))
if (env.STUBBORN) process.on('SIGHUP', () => {})
process.stdin.on('data', (text) => appendFileSync(env.HOME + '/typed', text)).on('error', () => {})
setTimeout(() => {}, 120_000)
`
export const AWKWARD = 'say "$(touch planted)" `id` #{pane_pid} \'é\' \\;'

/** A sandbox with a commit, a tmux server of its own and a stand-in for Claude Code. */
export function lanes() {
  const box = sandbox()
  box.env.TMUX_TMPDIR = scratchFolder()
  box.program('claude', STAND_IN)
  put(join(box.project, 'login.js'), 'Helo\n')
  box.git('add', '.')
  box.git('commit', '-qm', 'Add the login page')
  const tmux = (...args: string[]) => spawnSync('tmux', args, { env: box.env, encoding: 'utf8' }).stdout.trim()
  onTestFinished(() => void tmux('kill-server'))
  return {
    ...box,
    tmux,
    tmuxSessions: () => tmux('list-sessions', '-F', '#{session_name}'),
    started: () => eventually(() => JSON.parse(readFileSync(join(box.home, 'started.json'), 'utf8'))),
    leftovers: () => ({
      branches: box.git('branch', '--format=%(refname:short)'),
      worktrees: existsSync(`${box.project}.worktrees`),
      sessions: openDatabase(join(box.home, '.handshake/sessions.db')).all('SELECT id FROM sessions'),
      tmux: tmux('list-sessions'),
    }),
  }
}
export const NOTHING = { branches: 'main\n', worktrees: false, sessions: [], tmux: '' }
