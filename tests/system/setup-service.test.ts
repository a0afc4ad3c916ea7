import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

const UNIT = '.config/systemd/user/handshake.service'
const PLIST = 'Library/LaunchAgents/dev.handshake.daemon.plist'

/** A stand-in service manager that notes its commands, and fails those that match `failing`. */
function withManager(program, failing = 'never') {
  const box = sandbox()
  box.program(
    program,
    `#!/bin/sh
case "$*" in
  ${failing}) echo 'no bus' >&2; exit 1 ;;
  *is-enabled* | 'print '*/*/*) test -e "$HOME/enabled"; exit ;;
  *show-environment | 'print '*) exit ;;
  *' enable '* | bootstrap*) touch "$HOME/enabled" ;;
  *' disable '* | bootout*) rm -f "$HOME/enabled" ;;
esac
echo "$*" >> "$HOME/calls"
`,
  )
  const calls = put(join(box.home, 'calls'), '')
  return {
    ...box,
    read: (path) => readFileSync(join(box.home, path), 'utf8'),
    has: (path) => existsSync(join(box.home, path)),
    takeCalls() {
      const lines = readFileSync(calls, 'utf8').split('\n').filter(Boolean)
      put(calls, '')
      return lines
    },
  }
}

test('a systemd unit is enabled once, and disabled on uninstall', async () => {
  const box = withManager('systemctl')
  expect((await box.json(['setup', '--yes'])).service.kind).toBe('systemd')
  expect(box.takeCalls()).toEqual([
    '--user daemon-reload',
    '--user enable handshake.service',
    '--user restart handshake.service',
  ])
  expect(box.read(UNIT)).toContain(`ExecStart="/bin/sh" "${box.home}/.handshake/launcher.sh" "daemon"\n`)
  expect(box.read(UNIT)).toContain('SuccessExitStatus=3')
  expect((await box.json(['doctor'])).daemon).toMatchObject({ start: 'systemd', findings: [] })

  expect(await box.json(['setup'])).toMatchObject({ changed: false })
  expect(box.takeCalls()).toEqual([])

  await box.json(['uninstall', '--yes'])
  expect(box.takeCalls()).toEqual(['--user disable --now handshake.service', '--user daemon-reload'])
  expect(box.has('.config')).toBe(false)
})

test('a launchd agent is loaded, reloaded when it changes, and unloaded on uninstall', async () => {
  const box = withManager('launchctl')
  const verbs = () => box.takeCalls().map((call) => call.split(' ')[0])
  await box.json(['setup', '--yes'])
  expect(verbs()).toEqual(['bootstrap', 'kickstart'])

  put(join(box.home, PLIST), box.read(PLIST).replace('/bin/sh', '/old/node'))
  await box.json(['setup', '--yes'])
  expect(verbs()).toEqual(['bootout', 'bootstrap', 'kickstart'])
  expect(box.read(PLIST)).toContain('<string>/bin/sh</string>')

  await box.json(['uninstall', '--yes'])
  expect(verbs()).toEqual(['bootout'])
  expect(box.has('Library')).toBe(false)
})

test.each([
  ['systemctl', UNIT, String.raw`a & \"b\" <100%%>"`],
  ['launchctl', PLIST, 'a &amp; "b" &lt;100%&gt;</string>'],
])("the home's name stays text for %s", async (program, file, written) => {
  const box = withManager(program)
  const env = { HANDSHAKE_HOME: join(box.home, 'a & "b" <100%>') }
  await box.run(['setup', '--yes'], { env })
  await box.run(['daemon', 'stop'], { env })
  expect(box.read(file)).toContain(written)
})

test.each([
  ['does not serve this user', '*show-environment', []],
  ['refuses the unit', "*' enable '*", []],
  ['is not wanted', 'never', ['--no-service']],
])('when systemd %s, the daemon starts on demand', async (_, failing, flags) => {
  const box = withManager('systemctl', failing)
  expect((await box.json(['setup', '--yes', ...flags])).service.kind).toBe('on-demand')
  expect(box.has('.config')).toBe(false)
  expect(box.daemon()).toBeDefined()
})

test("a unit of the user's own is neither replaced nor removed", async () => {
  const box = withManager('systemctl')
  put(join(box.home, UNIT), '[Service]\n')
  expect((await box.json(['setup', '--yes'])).service.kind).toBe('on-demand')
  await box.json(['uninstall', '--yes'])
  expect(box.read(UNIT)).toBe('[Service]\n')
  expect(box.takeCalls()).toEqual([])
})

test('a second setup waits for launchd, which lists a job after bootout and refuses its label for longer still', async () => {
  const box = sandbox()
  box.program(
    'launchctl',
    `#!/bin/sh
cd "$HOME"
left=$(cat unloading 2>/dev/null || echo 0)
[ "$left" -gt 0 ] && echo $((left - 1)) > unloading
case "$*" in
  'print '*/*/*) [ -e loaded ] || [ "$left" -gt 3 ] ;;
  bootout*) rm loaded; echo 6 > unloading ;;
  bootstrap*) [ "$left" = 0 ] && touch loaded || { echo 'Bootstrap failed: 5: Input/output error' >&2; exit 5; } ;;
  kickstart*) [ -e loaded ] ;;
esac
`,
  )
  const plist = join(box.home, PLIST)
  await box.json(['setup', '--yes'])
  put(plist, readFileSync(plist, 'utf8').replace('/bin/sh', '/old/node'))
  expect((await box.json(['setup', '--yes'])).service.kind).toBe('launchd')
  expect([plist, join(box.home, 'loaded')].map(existsSync)).toEqual([true, true])
})
