import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { AWKWARD, lanes } from '../support/lanes.ts'
import { eventually } from '../support/sandbox.ts'

/**
 * Drops keys while it starts, as Qwen Code does, never asks for bracketed paste, shows what is typed, and writes down
 * each byte. After "ask", a dialog waits for the key 1.
 */
const SCREEN = `#!${process.execPath}
const { stdin, stdout, env } = process
let [typed, asking] = ['', false]
setTimeout(() => {
  stdin.setRawMode(true).setEncoding('utf8').resume()
  stdout.write('Initializing...')
}, 1400)
setTimeout(() => {
  stdin.on('data', (keys) => {
    require('node:fs').appendFileSync(env.HOME + '/typed', keys)
    if (asking) asking = keys !== '1'
    else if (keys === '\\r') [typed, asking] = ['', typed === 'ask']
    else typed += keys.replace(/\\x1b\\[20[01]~/g, '')
    stdout.write('\\x1b[2J\\x1b[H' + (asking ? 'Allow it?\\n> 1. Yes' : '> ' + typed))
  })
  stdout.write('\\x1b[2J\\x1b[H> ')
}, 2000)
`
const pasted = (text: string) => `\x1b[200~${text}\x1b[201~`

test("send types text as text, into the agent's pane alone, and presses no Enter at a dialog", async () => {
  const box = lanes()
  box.program('qwen', SCREEN)
  const { tmux } = await box.json(['new', '-n', 'login', '--tool', 'qwen'])
  const send = (args: string[], input?: string) => box.run(['send', 'login', ...args], { input })
  let expected = ''
  const arrives = (more: string) => {
    expected += more
    return eventually(() => expect(readFileSync(join(box.home, 'typed'), 'utf8')).toBe(expected))
  }

  await send(['-'], `${AWKWARD}\r\n\x1b[201~\x03 end;\n`)
  await arrives(`${pasted(`${AWKWARD}\n␛[201~␃ end;`)}\r`)

  box.tmux('copy-mode', '-t', tmux.session)
  box.tmux('split-window', '-t', tmux.session, `cat > ${box.home}/other`)
  box.tmux('set-option', '-w', '-t', tmux.session, 'synchronize-panes', 'on')
  expect(await box.json(['send', 'login', '--fix', 'C-c', 'Enter'])).toMatchObject({ name: 'login', submitted: true })
  await send(['ask'])
  await arrives(`${pasted('--fix C-c Enter')}\r${pasted('ask')}\r`)

  expect(await send(['Yes'])).toMatchObject({ code: 1, stderr: expect.stringContaining('Allow it?') })
  await send(['--key', 'down'])
  await arrives(`${pasted('Yes')}\x1b[B`)
  expect(await box.json(['send', 'login', '1'])).toMatchObject({ submitted: false, screen: '>' })
  await arrives('1')

  box.tmux('respawn-pane', '-k', '-t', `${tmux.session}:.0`, `cat >> ${box.home}/other`)
  await eventually(async () => expect((await send(['hello'])).stderr).toContain('restore login --agent AGENT --lane'))
  expect(readFileSync(join(box.home, 'other'), 'utf8')).toBe('')
})
