import { execFileSync, spawnSync } from 'node:child_process'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { findExecutable } from '../../packages/core/src/environment.ts'
import { shellCommand } from '../../packages/core/src/shell.ts'
import { eventually, HANDSHAKE, type Sandbox } from './sandbox.ts'
import { scratchFolder } from './scratch.ts'

const PROGRAMS = ['git', 'less', 'stty', 'cat', 'head', 'ls', 'uname', 'mkdir', 'mv', 'bash', 'zsh', 'fish']

/** Leaves only `handshake`, a few tools and the test's stand-ins on the sandbox's PATH, so that no real agent is found. */
export function withOwnPath(box: Sandbox): Sandbox {
  const bin = join(box.home, 'bin')
  box.program('handshake', `#!/bin/sh\nexec ${shellCommand([process.execPath, HANDSHAKE])} "$@"\n`)
  for (const name of PROGRAMS) symlinkSync(findExecutable(name, process.env) ?? name, join(bin, name))
  box.env.PATH = bin
  return box
}

/** A shell in a real terminal: tmux, on a socket of its own. */
export function openTerminal(box: Sandbox, { columns = 100, rows = 30, shell = ['bash', '--norc'] } = {}) {
  const program = findExecutable('tmux', process.env) ?? 'tmux'
  const server = ['-u', '-f', '/dev/null', '-S', join(scratchFolder(), 'tmux')]
  const options = { cwd: box.project, env: { ...box.env, PS1: '$ ' }, encoding: 'utf8' } as const
  const tmux = (...args: string[]) => execFileSync(program, [...server, ...args], options)
  tmux('new-session', '-d', '-x', `${columns}`, '-y', `${rows}`, '/usr/bin/env', ...shell)
  onTestFinished(() => void spawnSync(program, [...server, 'kill-server'], options))

  const screen = () => tmux('capture-pane', '-p').trimEnd()
  const type = (text: string) => tmux('send-keys', '-l', '--', text)
  const press = (...keys: string[]) => tmux('send-keys', ...keys)
  return {
    tmux,
    screen,
    type,
    press,
    run(command: string) {
      type(command)
      press('Enter')
    },
    /** Waits for something to be on the screen, and gives the screen. */
    shows: (wanted: string | RegExp) =>
      eventually(() => {
        const seen = screen()
        expect(seen).toMatch(wanted)
        return seen
      }, 15_000),
  }
}
