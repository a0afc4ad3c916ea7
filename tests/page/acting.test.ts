import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { findExecutable } from '../../packages/core/src/environment.ts'
import { CONTINUE_PROMPT } from '../../packages/daemon/src/model/marks.ts'
import { STAND_IN } from '../support/lanes.ts'
import { eventually } from '../support/sandbox.ts'
import { put, scratchFolder } from '../support/scratch.ts'
import { shows } from './look.ts'
import { setScene } from './scene.ts'
import { claudeSession } from './stories.ts'
import { pageTests } from './visit.ts'

const { test, visit } = pageTests(async () => {
  const scene = setScene()
  await scene.run('sync')
  return scene
})

const MARKUP = '<img src=x onerror=alert(1)> & "co"'

const button = (within, name) => within.getByRole('button', { name, exact: true })
const command = (page, name) => page.getByRole('figure', { name }).locator('code').innerText()
const shell = (script: string) => execFileSync('/bin/sh', ['-c', script], { env: {}, encoding: 'utf8' })
const listed = (scene, filter = {}) => scene.api().get('sessions', filter)

function rollouts(folder: string) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : []
  return names.filter((name) => name.endsWith('.jsonl')).map((name) => readFileSync(join(folder, name), 'utf8'))
}

/** A browser, and a saved session of one turn. */
async function begin(project: string, title: string, prompt = 'Add a cart.') {
  const { page, scene } = await visit()
  const transcript = claudeSession(scene, project, title, 30)
  transcript.turn(prompt, 'The cart is in.')
  await scene.api().post('sync', {})
  const { id } = (await scene.api().get('session', { session: transcript.id })).session
  const posts: string[] = []
  page.on('request', (request) => request.method() === 'POST' && posts.push(request.postData()))
  return {
    page,
    scene,
    transcript,
    id,
    /** The requests that may have changed something. */
    acts: () => posts.filter((body) => !JSON.parse(body).dryRun),
    open: (rest = '') => page.goto(`${scene.origin()}/#/session/${id}${rest}`),
    mark: async (title: string) => (await scene.api().post('checkpoint', { session: id, title })).id,
  }
}

test('a session is written once, with its receipt and a command that resumes it from anywhere', async () => {
  const secret = `ghp_${'a1B2c3'.repeat(6)}`
  const { page, scene, transcript, open, acts } = await begin(
    "it's  <b> $HOME",
    'Carry me',
    `Add a cart, with ${secret}`,
  )
  // The daemon was started without this variable.
  const profile = join(scene.home, 'work-profile')
  await page.goto(shell(scene.linkCommand.replace('env -i', `env -i CODEX_HOME=${profile}`)).trim())
  await open('/restore')
  await page.getByRole('radio', { name: 'Codex' }).check()
  await page.getByRole('checkbox').check()
  expect(acts()).toEqual([])
  await button(page, 'Write the session').dblclick()
  await shows(page.locator(':focus'), /is restored into Codex.*Carried\s+2 messages.*Redacted\s+1 /s)

  expect(acts()).toHaveLength(1)
  const [written, ...others] = rollouts(join(profile, 'sessions'))
  expect([written.includes('Add a cart'), written.includes(secret), others]).toEqual([true, false, []])
  const script = `codex() { pwd; printf '%s\\n' "$@"; }; ${await command(page, 'Resume command')}`
  const [directory, ...args] = shell(script).split('\n')
  expect(directory).toBe(join(scene.home, "it's  <b> $HOME"))
  expect(args).toContain(JSON.parse(written.split('\n')[0]).payload.id)
  expect(args).toContain(CONTINUE_PROMPT)

  await page.reload()
  await button(page, 'Write another copy').waitFor()
  expect(script).toContain(await command(page, 'Resume command'))
  transcript.turn('One more thing.', 'Done.')
  await scene.api().post('sync', {})
  await page.getByText('has gone on since the copy below').waitFor()
  await button(page, 'Write the session').waitFor()
})

test('a lane starts the agent on the written session, in another directory if its own is gone', async () => {
  const { page, scene, open, id } = await begin('laned', 'Run me')
  const tmux = `TMUX_TMPDIR=${scratchFolder()} exec ${findExecutable('tmux', process.env)}`
  writeFileSync(join(scene.home, 'bin/tmux'), `#!/bin/sh\n${tmux} "$@"\n`, { mode: 0o755 })
  writeFileSync(
    join(scene.home, 'bin/pi'),
    STAND_IN.replace('const { argv', "if (process.argv[2] === '--version') process.exit()\n$&"),
    { mode: 0o755 },
  )
  onTestFinished(() => void shell(`(${tmux} kill-server) 2>&1 || true`))
  const moved = join(scene.home, 'elsewhere')
  mkdirSync(moved)
  rmSync(join(scene.home, 'laned'), { recursive: true })
  await open('/restore?agent=pi')
  await button(page, 'Write the session').click()
  await shows(page.getByRole('alert'), 'laned does not exist')
  await page.getByRole('textbox', { name: 'Directory' }).fill(moved)
  await shows(page.getByRole('figure'), `--dir ${moved}`)
  expect(page.url()).toContain(`dir=${encodeURIComponent(moved)}`)
  await button(page, 'Start in a lane').click()
  const [, name] = /^handshake attach (\S+)$/.exec(await command(page, 'Attach command'))
  const { args, cwd } = await eventually(() => JSON.parse(readFileSync(join(scene.home, 'started.json'), 'utf8')))
  const { session: copy } = await scene.api().get('session', { session: name })
  expect([cwd, copy.restoredFrom]).toEqual([moved, id])
  expect(args.join(' ')).toContain(copy.nativeId)
})

test('the choices under Restore stay in the address, and so do the defaults', async () => {
  const { page, scene, open, id, mark, acts } = await begin('shop', 'Choose for me')
  const checkpoint = await mark('Halfway')
  await open('/restore')
  // The sample session has left Claude Code at its limit.
  await shows(page.locator('label', { hasText: 'Claude Code' }), 'limited')
  const first = await command(page, 'Restore command')
  expect(first).toBe(`handshake restore ${id} --agent codex`)
  const codex = readFileSync(join(scene.home, 'bin/codex'))
  rmSync(join(scene.home, 'bin/codex'))
  await page.reload()
  await page.getByText('Codex is not on PATH').waitFor()
  expect(await command(page, 'Restore command')).toBe(first)
  expect(await button(page, 'Write the session').isDisabled()).toBe(true)
  writeFileSync(join(scene.home, 'bin/codex'), codex, { mode: 0o755 })

  await page.setViewportSize({ width: 800, height: 400 })
  await page.getByRole('radio', { name: 'OpenCode' }).check()
  await page.getByRole('checkbox').check()
  const select = page.getByRole('combobox', { name: 'Checkpoint' })
  await select.focus()
  const standing = () => page.evaluate(() => [history.length, scrollY, document.activeElement.tagName])
  const before = await standing()
  await select.selectOption(checkpoint)
  await shows(page.getByRole('figure'), checkpoint)
  expect(await standing()).toEqual(before)
  await page.reload()
  expect(await command(page, 'Restore command')).toBe(
    `handshake restore ${id} --agent opencode --at ${checkpoint} --continue`,
  )

  for (const [query, message] of [
    ['agent=nobody', 'is called "nobody"'],
    ['agent=codex&checkpoint=nowhere', 'No checkpoint matches "nowhere"'],
  ]) {
    await open(`/restore?${query}`)
    await shows(page.getByRole('alert'), message)
    expect([await page.getByRole('figure').count(), await button(page, 'Write the session').isDisabled()]).toEqual([
      0,
      true,
    ])
  }
  expect(acts()).toEqual([])
})

test('a rewind does only what its preview showed, and is undone after a reload', async () => {
  const { page, scene, open, mark } = await begin('shop', 'Rewind me')
  const [cart, extra] = [put(join(scene.project, 'cart.js'), 'early\n'), join(scene.project, MARKUP)]
  await mark('Early')
  put(cart, 'late\n')
  put(extra, 'new\n')
  scene.git('add', extra)
  await open('/checkpoints')
  await button(page, 'Rewind files to here').click()
  const dialog = page.getByRole('dialog')
  await shows(dialog, /will change 2 paths.*<img src=x.*delete.*cart.js\s+overwrite/s)
  await dialog.getByText('cart.js').click()
  await shows(dialog.locator('ins'), 'early')
  await shows(dialog.locator('del'), 'late')

  put(cart, 'later still\n')
  const state = () => [readFileSync(cart, 'utf8'), String(scene.git('status', '--porcelain=v2'))]
  const before = state()
  await button(dialog, 'Rewind').click()
  await shows(dialog.getByRole('alert'), /no longer as the preview found them.*Look at a new preview/s)
  expect(state()).toEqual(before)
  await button(dialog, 'Rewind').dblclick()
  await button(dialog, 'Undo').waitFor()
  expect([readFileSync(cart, 'utf8'), existsSync(extra)]).toEqual(['early\n', false])

  await page.reload()
  await button(page, 'Undo this rewind').waitFor()
  await button(page, 'Undo').click()
  await button(dialog, 'Put the files back').click()
  await shows(dialog, 'The rewind is undone')
  expect(state()).toEqual(before)

  const lock = put(join(scene.project, '.git/index.lock'), '')
  await button(dialog, 'Rewind again').click()
  await shows(dialog.getByRole('alert'), /Nothing was changed.*index.lock/s)
  expect(await button(dialog, 'Rewind').isDisabled()).toBe(true)
  rmSync(lock)
})

test('a checkpoint without files offers no rewind', async () => {
  const { page, open, mark } = await begin('no-repository', 'Outside git')
  await mark('Only words')
  await open('/checkpoints')
  await page.getByText('No snapshot').waitFor()
  expect(await button(page, 'Rewind files to here').count()).toBe(0)
})

test('a thread is renamed, pinned and archived, and a typed title outlives a failure and a sign-out', async () => {
  const { page, scene, open, id, acts } = await begin('tidy', 'Untidy')
  const thread = async () => (await scene.api().get('session', { session: id })).thread
  // Only the actions themselves can refresh the page now.
  await page.route('**/api/v1/revision', (route) => route.fulfill({ json: { revision: 'unchanged' } }))
  await open()
  await button(page, 'Pin').dblclick()
  await button(page, 'Unpin').click()
  await button(page, 'Pin').waitFor()
  expect(acts().map((body) => JSON.parse(body).pinned)).toEqual([true, false])
  await button(page, 'Archive').click()
  await button(page, 'Unarchive').waitFor()
  expect((await listed(scene, { archived: true })).map((each) => each.id)).toEqual([id])
  await button(page, 'Unarchive').click()
  await button(page, 'Archive').waitFor()
  expect(await thread()).toMatchObject({ pinned: false, archived: false })
  await page.unrouteAll({ behavior: 'wait' })

  await button(page, 'Rename').click()
  await page.keyboard.type(' ')
  await page.keyboard.press('Enter')
  const problem = page.getByRole('form', { name: 'Rename' }).getByRole('alert')
  await shows(problem, 'The title is empty')
  const title = page.getByRole('textbox', { name: 'Title' })
  await title.fill(MARKUP)
  await page.route('**/api/v1/rename', (route) => route.abort(), { times: 1 })
  await page.keyboard.press('Enter')
  await shows(problem, /not answering.*handshake ui/s)
  await page.evaluate(() => localStorage.clear())
  await page.getByRole('heading', { name: 'You are signed out' }).waitFor()
  const other = await page.context().newPage()
  await other.goto(scene.origin() + (await scene.api().post('page-link', {})).path)
  await page.bringToFront()
  expect(await title.inputValue()).toBe(MARKUP)
  await title.press('Enter')
  await shows(page.getByRole('heading', { level: 1 }), MARKUP)
  await shows(page.locator(':focus'), 'Rename')
  expect((await thread()).title).toBe(MARKUP)
})

test('forgetting shows what goes, is not the default, and ends at a list without it', async () => {
  const { page, scene, transcript, id, acts } = await begin('secrets', 'Forget me')
  await scene.api().post('restore', { session: id, agent: 'codex' })
  const row = page.getByRole('region', { name: 'Sessions' }).getByRole('link', { name: 'Forget me' })
  await row.getByRole('img', { name: 'Codex' }).waitFor()
  await row.click()
  await button(page, 'Forget').click()
  const dialog = page.getByRole('dialog')
  await shows(dialog, /transcript is not touched.*Earlier sessions of this thread stay/s)
  const address = page.url()
  for (const key of 'jk/') await page.keyboard.press(key)
  await shows(page.locator(':focus'), 'Cancel')
  await page.keyboard.press('Escape')
  await dialog.waitFor({ state: 'hidden' })
  await shows(page.locator(':focus'), /^Forget$/)
  expect([page.url(), acts()]).toEqual([address, []])

  await page.evaluate((id) => sessionStorage.setItem(`title ${id}`, '"Forget me too"'), id)
  await page.keyboard.press('Enter')
  await dialog.getByRole('checkbox').check()
  await button(dialog, 'Forget 2 sessions').click()
  await page.getByRole('region', { name: 'Sessions' }).getByRole('link', { name: 'Fix instant logout' }).waitFor()
  expect(await row.count()).toBe(0)
  expect((await listed(scene)).map(({ title }) => title)).not.toContain('Forget me')
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain('Forget me')
  expect(existsSync(transcript.path)).toBe(true)
})
