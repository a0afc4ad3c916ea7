import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { put, scratchFolder } from '../../../../../tests/support/scratch.ts'
import type { Action } from '../../model/message.ts'
import type { Session } from '../../model/session.ts'
import { actionOf as codexAction } from '../../system/agents/codex/tool-calls.ts'
import { actionOf as geminiAction } from '../../system/agents/gemini/actions.ts'
import { actionOf as hermesAction } from '../../system/agents/hermes/actions.ts'
import { actionOf as opencodeAction } from '../../system/agents/opencode/actions.ts'
import { openDatabase } from '../../system/store/database.ts'
import { toRow } from '../../system/store/message-row.ts'
import { addMessage } from '../../system/store/messages.ts'
import { openSession, updateSession } from '../../system/store/sessions.ts'
import { touchedFinder } from './touched.ts'

function setUp({ isHome = false } = {}) {
  const home = scratchFolder()
  const folder = isHome ? home : join(home, 'work')
  for (const path of ['api', 'api/vendor', 'web', 'docs', 'libs/my ui', '.nvm'])
    put(join(folder, path, '.git/HEAD'), '')
  mkdirSync(join(folder, 'api/src'))
  const db = openDatabase(':memory:')
  const session = openSession(db, 'codex', 'native', 0)
  const find = touchedFinder(db, { HOME: home })
  let id = 0
  function act(done: Action | string | undefined, by: Session = session) {
    const action: Action | undefined =
      typeof done === 'string' ? { kind: 'shell', command: done.replaceAll('FOLDER', folder) } : done
    const row = toRow({ role: 'assistant', parts: [{ type: 'tool_call', id: 'c', name: 't', input: {}, action }] })
    addMessage(db, { id: ++id, session: by.id, parent: null }, row, { chunk: 1, key: '' })
  }
  return { db, folder, act, touched: () => find(session, folder).sort().join() }
}

test.each<[Action | string | undefined, string]>([
  [{ kind: 'write', path: 'api/new/deep/a.ts', content: '' }, 'api'],
  [{ kind: 'edit', path: '~/work/libs/my ui/a', before: '', after: '' }, 'libs/my ui'],
  [{ kind: 'patch', paths: ['api/vendor/a', 'web/b', 'notes.md', '../c'], patch: '' }, 'api,web'],
  [{ kind: 'read', path: 'docs/a' }, ''],
  [codexAction('exec_command', { cmd: 'npm run format', workdir: 'web' }), 'web'],
  [codexAction('shell', { command: ['bash', '-lc', 'rg foo'], workdir: 'web' }), ''],
  [codexAction('exec_command', { cmd: 'touch api/a', workdir: null }), 'api'],
  [geminiAction('run_shell_command', { command: 'make', dir_path: 'web' }), 'web'],
  [hermesAction('terminal', { command: 'make', workdir: 'web' }), 'web'],
  [opencodeAction('bash', { input: { command: 'make', workdir: 'web' }, metadata: {} }), 'web'],
  ['cd api && npm install && cd ../web && npm test 2>&1 | tail', 'api,web'],
  ['git -C web commit -am "docs"', 'web'],
  ['git -C docs -c color.ui=false log; cat docs/a | grep x; ls api web 2>/dev/null; sed -n 1p api/a', ''],
  ['cd docs; git status && find . -name "*.md" -exec grep x {} +', ''],
  ['(cd docs && ls); echo hi >> web/a', 'web'],
  ['cat docs/a >"FOLDER/libs/my ui/b"', 'libs/my ui'],
  ['cp docs/a libs/my\\ ui/', 'libs/my ui'],
  ['mv docs/a $HOME/work/web', 'docs,web'],
  ["sed -i.bak 's/a/b/' api/src/a", 'api'],
  ['find web -name "*.orig" -delete', 'web'],
  ['CI=1 npm --prefix=web ci', 'web'],
  ['npx prettier --write api/src', 'api'],
  ['bash -lc "cd web && make"', 'web'],
  ['for d in api web; do (cd "$d" && git pull); done', 'api,web'],
  ['D=FOLDER/web; rm $D/a', 'web'],
  ["cat > api/a <<'EOF'\ncd docs && rm a\nEOF\ntouch web/b", 'api,web'],
  ["python3 - <<'EOF'\nopen('web/a', 'w')\nEOF", 'web'],
  ['node -e "fs.rmSync(\'web/a\')"', 'web'],
  ['git clone https://example.com/a.git web', 'web'],
  [`touch api/a/${'x'.repeat(300)} "open \0`, 'api'],
])('%j touches %j', (action, repositories) => {
  const { act, touched } = setUp()
  act(action)
  expect(touched()).toBe(repositories)
})

test('a shell that stays where it went is followed, and one that does not is not taken for it', () => {
  const { act, touched } = setUp()
  for (const command of ['cd docs && ls', 'cd web && make']) act(command)
  expect(touched()).toBe('web')
  for (const command of ['cd ../api', 'cd src', 'echo x > a']) act(command)
  expect(touched()).toBe('api,web')
})

test('a link does not lead to a repository outside the folder', () => {
  const { folder, act, touched } = setUp()
  put(join(folder, '../other/.git/HEAD'), '')
  symlinkSync('../other', join(folder, 'link'))
  act('touch link/a')
  expect(touched()).toBe('')
})

test('in the home directory, a mention does not count, nor does a hidden folder', () => {
  const { act, touched } = setUp({ isHome: true })
  for (const command of ['python3 count.py docs', 'cd .nvm && git pull', 'cd api && make', 'rm ~/web/a']) act(command)
  expect(touched()).toBe('api,web')
})

test('subagents count at any depth, and old messages are not read again', () => {
  const { db, folder, act, touched } = setUp()
  for (let count = 0; count < 100; count++) act('touch api/a')
  expect(touched()).toBe('api')
  const child = { ...openSession(db, 'codex', 'child', 0), parentNativeId: 'native' }
  const grandchild = { ...openSession(db, 'codex', 'grand', 0), parentNativeId: 'child', cwd: join(folder, 'web') }
  for (const each of [child, grandchild]) updateSession(db, each)
  act('make', grandchild)
  const read = vi.spyOn(db, 'tuples')
  expect(touched()).toBe('api,web')
  expect(read.mock.results.flatMap(({ value }) => value)).toHaveLength(2)
})
