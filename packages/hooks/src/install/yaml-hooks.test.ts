import { locateHome } from '@handshake/core/home'
import { expect, test } from 'vitest'
import { editorFor } from './editor.ts'
import { hookArgv } from './hook-command.ts'
import { commandAndArgs, serverArgv } from './server-entry.ts'
import { valueAt } from './yaml-text.ts'

const home = locateHome({ HANDSHAKE_HOME: '/my home' })
const LAUNCHER = { hook: hookArgv(home, 'a'), server: serverArgv(home, 'a') }
const NAMING_NODE = {
  hook: ['/node', '/my apps/handshake.js', 'hook', 'a', '--home', '/h'],
  server: ['/node', '/my apps/handshake.js', 'mcp', '--agent', 'a', '--home', '/h'],
}

const editors = ({ hook, server }) => [
  editorFor({ kind: 'yaml-hooks', path: '', argv: hook, events: ['start', 'end'], timeout: 5 }),
  editorFor({ kind: 'server-entry', path: '', format: 'yaml', under: ['servers'], fields: commandAndArgs(server) }),
]
const add = (text: string | undefined, commands = NAMING_NODE) =>
  editors(commands).reduce((rest, each) => each.add(rest), text) ?? ''
const remove = (text: string, original: string | undefined) =>
  editors(NAMING_NODE).reduce<string | undefined>((rest, each) => rest && each.remove(rest, original), text)

test.each([
  undefined,
  '# only a comment\n',
  'model:   "x"  # mine\n\n# the end\n',
  'model: x\r\nhooks:\r\n  end:\r\n  - command: mine\r\n',
  'model: x\r\nhooks:\n  end:\n  - command: mine\n',
  '\uFEFFmodel: x\n',
  'hooks: {} # none\nservers:\nmodel: x\n',
  'hooks: # none\nmodel: x\n',
  'hooks:\n    end:\n        - command: |\n            mine\n    # later\nservers:\n    mine:\n        url: u # here\n',
  'hooks: {end: [{command: mine}]}\nservers: {mine: {url: u}}\n',
])('adds, updates and removes without touching the rest of %j', (original) => {
  const added = add(original)
  expect(add(added)).toBe(added)
  const moved = add(added, LAUNCHER)
  expect(moved).not.toContain('/node')
  expect(valueAt(moved, ['hooks', 'start'])).toEqual([{ command: "/bin/sh '/my home/launcher.sh' hook a", timeout: 5 }])
  expect(valueAt(moved, ['servers', 'handshake', 'command'])).toBe('/bin/sh')
  expect(remove(moved, original)).toBe(original)
})

test.each(['a: [', 'hooks: 3\n', '- a\n', 'hooks:\n  end: {a: b}\n', 'a: &a {b: c}\nhooks: *a\n'])(
  'refuses %j',
  (text) => {
    expect(() => add(text)).toThrow(SyntaxError)
  },
)
