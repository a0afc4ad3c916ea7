import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { locateHome } from '@handshake/core/home'
import { describe, expect, test } from 'vitest'
import { put, scratchFolder } from '../../../../tests/support/scratch.ts'
import { applyAddition, applyRemovals } from './apply.ts'
import { readLedger } from './ledger.ts'
import { planAddition, planRemoval } from './plan.ts'
import { commandAndArgs, serverArgv, serverEntryEditor } from './server-entry.ts'

const HOME = `/it's "my" \\ home`

const entry = (format, node = '/old/node', path = '') => ({
  kind: 'server-entry',
  path,
  format,
  under: ['servers'],
  fields: commandAndArgs([node, '/a b/handshake.js', 'mcp', '--agent', 'codex', '--home', HOME]),
  defaults: { eager: true },
})
const editor = (format, node?) => serverEntryEditor(entry(format, node))

describe.for([
  ['json', '{\n  "big": 12345678901234567890,\n  "projects": {"/a": {"servers": {"handshake": {}}}}\n}'],
  ['json', '{"servers": {}}'],
  ['jsonc', '\uFEFF{\r\n\t// mine\r\n\t"servers": {\r\n\t\t"other": {}, // best\r\n\t},\r\n}'],
  ['toml', '\uFEFF# mine\r\nmodel  = "a" # it\'s best\r\n\r\n[servers.other]\r\nargs = [\r\n  ["x"], # ]\r\n]\r\n'],
  ['toml', 'notes = """\n[servers.handshake]\ncommand = "x\\""""\nraw = \'\'\'\n[servers.handshake]\'\'\'\'\n'],
  ['toml', 'servers.other.command = "x"\n"a=b" = 12345678901234567\n[[list]]\n[projects."/a]#"]\n'],
])('in %s (%#)', ([format, original]) => {
  const added = () => editor(format).add(original)

  test('the entry is added once, and comes out without a trace', () => {
    expect(added()).toContain('/old/node')
    expect(editor(format).add(added())).toBe(added())
    expect(editor(format).rival(added())).toBeUndefined()
    expect(editor(format).remove(added(), original)).toBe(original)
  })

  test('an entry that names Node is pointed at the launcher in place, and a default that the user changed stays', () => {
    const fields = commandAndArgs(serverArgv(locateHome({ HANDSHAKE_HOME: HOME }), 'codex'))
    const current = serverEntryEditor({ ...entry(format), fields })
    const updated = current.add(added().replace('true', 'false'))
    expect(updated).toBe(current.add(original).replace('true', 'false'))
    expect(updated).not.toContain('/old/node')
    expect(current.remove(updated, original)).toBe(original)
  })
})

test.for(['json', 'jsonc', 'toml'])('a %s file that only held the entry goes with it', (format) => {
  expect(editor(format).remove(editor(format).add(undefined), undefined)).toBeUndefined()
})

test.for([
  ['json', '{"servers": {"handshake": {"command": "handshake", "args": ["mcp"]}}}'],
  ['toml', '[servers."handshake"]\nurl = "http://localhost/mcp"\n'],
  ['toml', 'servers = { handshake = { command = "mine" } }\n'],
])("a user's own server of the name is neither replaced nor removed (%s %#)", ([format, text]) => {
  expect(editor(format).add(text)).toBe(text)
  expect(editor(format).remove(text, undefined)).toBe(text)
  expect(editor(format).rival(text)).toContain('handshake')
})

test("the entry's subtables go with it, and comments and later tables stay", () => {
  const later = '\n[servers.handshake.tools.a]\napprove = true\n\n# mine\n[tui]\nx = 1\n'
  expect(editor('toml').remove(editor('toml').add('a = 1\n') + later, undefined)).toBe(
    'a = 1\n\n# mine\n[tui]\nx = 1\n',
  )
})

test.for([
  ['toml', 'key = "secret\n', /^invalid TOML on line 1$/],
  ['toml', 'servers = { other = { command = "x" } }\n', /not written as \[tables]/],
  ['json', '{} // mine', /comments/],
  ['json', '[]', /JSON object/],
])('a file that cannot take the entry is refused (%s %#)', ([format, text, reason]) => {
  expect(() => editor(format).add(text)).toThrow(reason)
})

test('what a running agent saves between the plan and the edit is kept', () => {
  const folder = scratchFolder()
  const home = locateHome({ HOME: folder })
  const path = put(join(folder, 'state.json'), '{"starts": 1}')
  const target = { owner: 'codex', path, additions: [entry('json', '/old/node', path)] }
  const bump = () =>
    put(
      path,
      readFileSync(path, 'utf8').replace(/\d/, (count) => `${Number(count) + 1}`),
    )

  const addition = planAddition(target)
  bump()
  applyAddition(home, addition)
  expect(JSON.parse(readFileSync(path, 'utf8'))).toMatchObject({ starts: 2, servers: { handshake: {} } })

  const removal = planRemoval(target, readLedger(home)[0])
  bump()
  applyRemovals(home, [removal])
  expect(readFileSync(path, 'utf8')).toBe('{"starts": 3}')
})
