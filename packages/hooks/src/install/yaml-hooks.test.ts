import { expect, test } from 'vitest'
import { editorFor } from './editor.ts'
import { commandAndArgs, serverArgv } from './server-entry.ts'
import { valueAt } from './yaml-text.ts'

function editors(node: string) {
  const handshake = [node, '/my apps/handshake.js']
  const argv = [...handshake, 'hook', 'a', '--home', '/h']
  const fields = commandAndArgs(serverArgv(handshake, 'a', '/h'))
  return [
    editorFor({ kind: 'yaml-hooks', path: '', argv, events: ['start', 'end'], timeout: 5 }),
    editorFor({ kind: 'server-entry', path: '', format: 'yaml', under: ['servers'], fields }),
  ]
}
const add = (text: string | undefined, node = '/node') =>
  editors(node).reduce((rest, each) => each.add(rest), text) ?? ''
const remove = (text: string, original: string | undefined) =>
  editors('/node').reduce<string | undefined>((rest, each) => rest && each.remove(rest, original), text)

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
  const moved = add(added, '/new')
  expect(moved).not.toContain('/node')
  expect(valueAt(moved, ['hooks', 'start'])).toEqual([
    { command: "/new '/my apps/handshake.js' hook a --home /h", timeout: 5 },
  ])
  expect(valueAt(moved, ['servers', 'handshake', 'command'])).toBe('/new')
  expect(remove(moved, original)).toBe(original)
})

test.each(['a: [', 'hooks: 3\n', '- a\n', 'hooks:\n  end: {a: b}\n', 'a: &a {b: c}\nhooks: *a\n'])(
  'refuses %j',
  (text) => {
    expect(() => add(text)).toThrow(SyntaxError)
  },
)
