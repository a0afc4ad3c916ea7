import { locateHome } from '@handshake/core/home'
import fc from 'fast-check'
import { parse } from 'jsonc-parser'
import { expect, test } from 'vitest'
import { commandHooksEditor } from './command-hooks.ts'
import { hookArgv, hookCommand, isHookCommand } from './hook-command.ts'

const argvFor = (home = '/home/dev/.handshake') => hookArgv(locateHome({ HANDSHAKE_HOME: home }), 'agent')
const ON_STOP = hookCommand(argvFor(), 'Stop')

const editor = (argv = argvFor(), events = { Stop: { timeout: 5 }, SessionEnd: {} }) =>
  commandHooksEditor({ kind: 'command-hooks', path: '', argv, events, tolerates: [], offSwitch: 'off' })

const read = (text) => {
  const errors = []
  const value = parse(text.replace(/^\uFEFF/, ''), errors, { allowTrailingComma: true })
  expect(errors).toEqual([])
  return value
}
const commands = (text, event) => read(text).hooks[event].flatMap((group) => group.hooks.map((each) => each.command))
const mine = '{ "hooks": [{ "type": "command", "command": "say done" }] }'

const layouts = {
  'an empty object': '{}',
  'one line': `{"model":"opus","hooks":{"Stop":[${mine}]}}`,
  'tabs, CRLF and a BOM': '\uFEFF{\r\n\t"model": "opus"\r\n}\r\n',
  'comments beside the last value': '// top\n{\n  "model": "opus" // best, so far\n  /* end */\n}\n',
  'only a comment': '{\n  // nothing yet\n}\n',
  'comments and trailing commas': `{\n  "hooks": {\n    "Stop": [\n      ${mine}, // mine\n    ],\n  },\n}`,
  'empty holders': '{\n  "hooks": {\n    "Stop": []\n  }\n}\n',
  'a repeated key': '{\n  "hooks": {"Stop": []},\n  "hooks": {}\n}\n',
  'numbers that JSON.parse would round': '{ "id": 12345678901234567890, "ratio": 1.50 }',
}

test.each(Object.entries(layouts))('adding and removing hooks leaves a file with %s as it was', (_, original) => {
  const text = editor().add(original)
  expect(commands(text, 'Stop').at(-1)).toBe(ON_STOP)
  expect(commands(text, 'SessionEnd')).toHaveLength(1)
  expect(editor().add(text)).toBe(text)
  expect(editor().remove(text, original)).toBe(original)
})

test('added lines take the indentation and line ends of the file', () => {
  const text = editor().add('{\r\n\t"a": 1\r\n}\r\n')
  expect(text).toBe(`${JSON.stringify(JSON.parse(text), null, '\t')}\n`.replaceAll('\n', '\r\n'))
})

test('any settings keep their values and their bytes', () => {
  const settings = fc.dictionary(fc.stringMatching(/^[a-g/, ]+$/), fc.jsonValue({ maxDepth: 2 }))
  fc.assert(
    fc.property(settings, fc.constantFrom(0, 2, 4, '\t'), (value, indent) => {
      const original = JSON.stringify(value, null, indent)
      const text = editor().add(original)
      const { hooks, ...rest } = JSON.parse(text)
      expect(Object.keys(hooks)).toEqual(['Stop', 'SessionEnd'])
      expect(rest).toEqual(JSON.parse(original))
      expect(editor().remove(text, original)).toBe(original)
    }),
    { seed: 1 },
  )
})

test('the command stays as it is, since Codex asks for trust again when it changes', () => {
  expect(ON_STOP).toBe(
    'test -r /home/dev/.handshake/launcher.sh && exec /bin/sh /home/dev/.handshake/launcher.sh hook agent Stop || true',
  )
})

test.each([
  ['of another home', argvFor(`/my "old" home's`)],
  ['that name Node', ["/old node's/node", '/my "old" app/bin/handshake.js', 'hook', 'agent', '--home', '/h']],
])('hooks %s are updated in their place, not doubled', (_, argv) => {
  const settings = JSON.parse(editor(argv).add(undefined))
  settings.hooks.Stop.push(JSON.parse(mine))
  const text = editor().add(JSON.stringify(settings, null, 2))
  expect(commands(text, 'Stop')).toEqual([ON_STOP, 'say done'])
})

test('doubled hooks and events that are no longer wanted are taken out', () => {
  const settings = JSON.parse(editor().add(undefined))
  settings.hooks.Stop.push(settings.hooks.Stop[0])
  const text = editor(argvFor(), { Stop: { timeout: 5 } }).add(JSON.stringify(settings))
  expect(read(text).hooks).toEqual({ Stop: [settings.hooks.Stop[0]] })
})

test('a handler that the user put into our group stays', () => {
  const settings = JSON.parse(editor().add(undefined))
  settings.hooks.Stop[0].hooks.push({ type: 'command', command: 'say done' })
  expect(read(editor().remove(JSON.stringify(settings), undefined))).toEqual({ hooks: { Stop: [JSON.parse(mine)] } })
})

test('a comment before our hook does not swallow what follows it', () => {
  const ours = JSON.stringify({ hooks: [{ command: ON_STOP }] })
  const text = editor().remove(`{"hooks":{"Stop":[ // note\n${ours}, ${mine}]}}`, '')
  expect(commands(text, 'Stop')).toEqual(['say done'])
  expect(text).toContain('// note')
})

test.each([
  'handshake-notify hook agent',
  `say done && ${ON_STOP}`,
  `${ON_STOP}; say done`,
  '/bin/sh /opt/other.sh hook agent',
  'node /opt/other.js hook agent --home /tmp',
])("the user's own command is not taken for ours: %s", (command) => {
  expect(isHookCommand(command)).toBe(false)
})

test.each([
  ['{\n"a": 1\n"b": 2}', /comma expected on line 3/],
  ['{"a": 1,}', /line 1/],
  ['{} {}', /end of file expected/],
  ['[]', /JSON object/],
  ['{"hooks": []}', /"hooks" is not an object/],
  ['{"hooks": {"Stop": {}}}', /"hooks.Stop" is not a list/],
])('%j is refused', (text, reason) => {
  expect(() => editor().add(text)).toThrow(reason)
})

test.each([
  ['{"url": "http://example.com"}', undefined],
  ['{} // note', 'comments'],
  ['\uFEFF{}', 'a byte order mark'],
  ['{"off": true}', '"off": true'],
])('what makes the agent ignore the hooks in %j is named', (text, obstacle) => {
  expect(editor().obstacle(text)).toBe(obstacle)
})
