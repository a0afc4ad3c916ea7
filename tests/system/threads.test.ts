import { appendFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { requireAgent } from '../../packages/daemon/src/system/agents/index.ts'
import { toLines } from '../../packages/daemon/src/system/agents/records.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import * as codex from '../support/codex-rollouts.ts'
import { sandbox } from '../support/sandbox.ts'

/** A session of Claude Code's that a limit has cut off. */
async function start() {
  const box = sandbox()
  for (const name of ['claude', 'codex', 'pi', 'gemini']) box.program(name)
  const transcript = claudeTranscript(box.home, box.project)
  transcript.turn('fix the pager', 'Fixed')
  await box.json(['sync'])
  transcript.prompt('and the footer')
  transcript.limit()
  await box.json(['sync'])
  const [{ id }] = await box.json(['list'])

  async function restore(session, agent, ...options) {
    const { nativeId } = await box.json(['restore', session, '--agent', agent, ...options])
    return { nativeId, id: (await box.json(['list'])).find((each) => each.nativeId === nativeId).id }
  }
  async function workInCodex({ nativeId }, prompt) {
    const records = [codex.event('task_started'), codex.user(prompt), codex.reply('Done'), codex.event('task_complete')]
    const timestamp = new Date().toISOString()
    const { path } = requireAgent('codex').transcripts.find(box.env, nativeId)
    appendFileSync(path, toLines(records.map((record) => ({ ...record, timestamp }))))
    await box.json(['sync'])
  }
  const threads = (...options) => box.json(['list', '--threads', ...options])
  const paths = async (...options) => (await threads(...options)).map(({ path }) => path.map((step) => step.id))
  return { ...box, transcript, id, restore, workInCodex, threads, paths }
}

test('after two switches, one conversation is one row with its path, and plain JSON still has every session', async () => {
  const t = await start()
  const second = await t.restore(t.id, 'codex')
  await t.workInCodex(second, 'go on')
  const third = await t.restore('pager', 'pi')

  const { stdout } = await t.run(['list'])
  expect(stdout.trim().split('\n')).toHaveLength(2)
  expect(stdout).toContain(`${third.id}  claude-code → codex → pi  fix the pager`)
  expect(stdout).not.toContain('usage limit')
  expect(await t.threads()).toMatchObject([{ id: third.id, thread: t.id, pinned: false, archived: false }])
  expect(await t.paths('--agent', 'codex')).toEqual([[t.id, second.id, third.id]])
  expect(await t.json(['list'])).toHaveLength(3)
  expect((await t.run(['list', '--sessions'])).stdout.trim().split('\n')).toHaveLength(4)
})

test('search heads a thread with the session to carry on, and names the one that has the words', async () => {
  const t = await start()
  const copy = await t.restore(t.id, 'codex')
  await t.workInCodex(copy, 'go on')
  expect((await t.run(['search', 'footer'])).stdout).toMatch(
    new RegExp(`^${copy.id} .*\\n  claude-code ${t.id} · user`),
  )
  expect(await t.json(['search', 'footer'])).toMatchObject([{ sessionId: t.id, newestSessionId: copy.id }])
})

test('status has one row a thread, for the session that has got furthest', async () => {
  const t = await start()
  t.transcript.turn('try again', 'The footer is done')
  await t.json(['sync'])
  const copy = await t.restore(t.id, 'codex')
  await t.workInCodex(copy, 'go on')
  expect(await t.json(['status'])).toMatchObject([{ id: copy.id, thread: t.id }])
  expect((await t.run(['status'])).stdout).toContain('claude-code → codex')
})

test('a copy that was never used gets no row, and meeting the limit again splits nothing', async () => {
  const t = await start()
  await t.restore(t.id, 'pi')
  t.transcript.prompt('are you back?')
  t.transcript.limit()
  await t.json(['sync'])
  expect(await t.paths()).toEqual([[t.id]])

  const copy = await t.restore(t.id, 'codex')
  await t.workInCodex(copy, 'go on')
  t.transcript.prompt('and now?')
  t.transcript.limit()
  await t.json(['sync'])
  expect(await t.paths()).toEqual([[t.id, copy.id]])
  expect(await t.json(['handoff'])).toMatchObject({ sessionId: copy.id })
})

test('work on both sides of a copy makes two threads', async () => {
  const t = await start()
  const [first, second] = [await t.restore(t.id, 'codex'), await t.restore(t.id, 'codex')]
  await t.workInCodex(first, 'one way')
  await t.workInCodex(second, 'another way')
  expect(await t.paths()).toEqual([[second.id], [t.id, first.id]])
  t.transcript.turn('a third way', 'Done')
  await t.json(['sync'])
  expect(await t.paths()).toEqual([[t.id], [second.id], [first.id]])
})

test.for(['claude', 'codex', 'pi', 'gemini'])('a copy of an earlier moment in %s is a fork', async (agent) => {
  const t = await start()
  const earlier = (await t.json(['log'])).findLast(({ kind }) => kind === 'response')
  const fork = await t.restore(t.id, agent, '--at', earlier.id)
  expect(await t.paths()).toEqual([[fork.id], [t.id]])
})

test("a name belongs to the thread, and outlasts checkpoints, the agent's own titles and later copies", async () => {
  const t = await start()
  const second = await t.restore(t.id, 'codex')
  expect((await t.run(['rename', t.id, 'Pager', 'rewrite'])).stdout).toContain(`Renamed ${second.id}`)
  t.transcript.line({ type: 'custom-title', customTitle: 'From the agent' })
  await t.restore('pager rewrite', 'pi')
  await t.json(['checkpoint', '--title', 'Halfway'])
  expect((await t.json(['list'])).map(({ title }) => title)).toEqual(Array(3).fill('Pager rewrite'))
  for (const title of [' ', 'x'.repeat(101)])
    expect(await t.run(['rename', t.id, title])).toMatchObject({ code: 2, stderr: expect.stringContaining('1 to 100') })
})

test('a pinned thread comes first, and an archived one is hidden until it goes on', async () => {
  const t = await start()
  await t.json(['pin'])
  const copy = await t.restore(t.id, 'codex')
  claudeTranscript(t.home, t.project).turn('something newer', 'Done')
  await t.json(['sync'])
  const titles = async (...options) => (await t.threads(...options)).map(({ title }) => title)
  expect(await titles()).toEqual(['fix the pager', 'something newer'])
  expect((await t.run(['list', '-n', '1'])).stdout).toContain('★ fix the pager')
  await t.json(['unpin', 'pager'])
  expect(await titles()).toEqual(['something newer', 'fix the pager'])

  await t.json(['archive', 'pager'])
  expect([await titles(), await titles('--archived')]).toEqual([['something newer'], ['fix the pager']])
  expect([await t.json(['list']), await t.json(['list', '--archived'])].map(({ length }) => length)).toEqual([3, 2])
  await t.json(['unarchive', 'pager'])
  expect(await titles()).toHaveLength(2)
  await t.json(['archive', 'pager'])
  await t.workInCodex(copy, 'one more thing')
  expect(await titles('--archived')).toEqual([])
})

test('an empty list points to the archive, and resuming in the same agent takes a thread out of it', async () => {
  const t = await start()
  await t.json(['archive'])
  await t.json(['restore', t.id, 'claude', '--dry-run'])
  expect((await t.run(['list'])).stdout).toContain('Every conversation is archived')
  await t.json(['restore', t.id, 'claude'])
  expect(await t.paths()).toEqual([[t.id]])
})

test('--project takes a name or a path, and refuses a name that two projects share', async () => {
  const t = await start()
  for (const folder of ['work/shop', 'work/blog', 'play/blog'])
    claudeTranscript(t.home, `${t.home}/${folder}`).turn(`in ${folder}`, 'Done')
  await t.json(['sync'])
  expect(await t.threads('--project', 'SHOP')).toMatchObject([{ title: 'in work/shop' }])
  expect(await t.threads('--project', '~/play/blog')).toMatchObject([{ title: 'in play/blog' }])
  expect(await t.threads('--project', 'src/deleted')).toMatchObject([{ project: t.project }])
  expect((await t.run(['list'])).stdout).toMatch(
    /in play\/blog +play\/blog .*in work\/blog +work\/blog .*in work\/shop +shop /s,
  )
  expect((await t.run(['list', '--project', 'blog'])).stderr).toContain(`${t.home}/work/blog`)
  expect((await t.run(['list', '--project', 'shoe'])).stderr).toContain(
    'No project with saved sessions is named "shoe"',
  )
})

test('forget takes several ids or a whole thread, and never splits a title into sessions', async () => {
  const t = await start()
  const copy = await t.restore(t.id, 'codex')
  const others = ['add login', 'drop cache', 'keep this'].map((prompt) => {
    const transcript = claudeTranscript(t.home, t.project)
    transcript.turn(prompt, 'Done')
    return transcript.id
  })
  await t.json(['sync'])
  for (const words of [
    ['login', 'cache'],
    [others[0], 'f'.repeat(12)],
  ])
    expect((await t.run(['forget', ...words, '--yes'])).stderr).toContain('Nothing was changed')
  expect(await t.json(['forget', others[0], 'Drop cache', '--yes'])).toHaveLength(2)
  expect((await t.run(['forget', copy.id])).stderr).toMatch(new RegExp(`unless you pass --thread:\\n  ${t.id}`))
  expect(await t.json(['forget', 'pager', '--thread', '--yes'])).toMatchObject([{ copies: [] }, { earlier: [] }])
  expect(await t.json(['list'])).toMatchObject([{ title: 'keep this' }])
})
