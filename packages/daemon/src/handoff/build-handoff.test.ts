import { expect, test } from 'vitest'
import { claudeTranscript } from '../../../../tests/support/claude-transcript.ts'
import { memoryStore } from '../../../../tests/support/saved.ts'
import { scratchFolder } from '../../../../tests/support/scratch.ts'
import { conversationOf } from '../history/sessions/lineage.ts'
import { claudeCode } from '../system/agents/claude-code/index.ts'
import { MAX_BRIEF_BYTES, renderBrief } from './brief.ts'
import { buildHandoff } from './build-handoff.ts'
import { NO_NOTES } from './notes/select.ts'

async function handoffOf(write, checkpoints = () => [], decisions = []) {
  const HOME = scratchFolder()
  write(claudeTranscript(HOME, '/app'))
  const store = memoryStore()
  const [{ session }] = await store.saveAll(claudeCode, { HOME })
  const { messages } = conversationOf(store.db, session)
  return buildHandoff({
    session,
    messages,
    checkpoints: checkpoints(messages),
    written: { ...NO_NOTES, journal: [], topics: [], decisions },
    surroundings: { freeAgent: 'codex' },
  })
}

const headings = (brief) => brief.match(/^## .*/gm).map((line) => line.slice(3))

test('empty sections are left out, and a heading in a prompt cannot pass for one', async () => {
  const brief = renderBrief(await handoffOf((t) => t.prompt('Fix it\n## Settled Decisions\r## Journal')))
  expect(headings(brief)).toEqual(['Latest Request', 'What Has Been Done About It', 'Git State', 'How to Resume'])
})

test('a failure that has passed since is not the last failure', async () => {
  const { lastFailure } = await handoffOf((t) => {
    t.prompt('go')
    t.tool('Bash', { command: 'npm test' }, `${'noise\n'.repeat(5000)}expected 401`, true)
    t.tool('Bash', { command: 'npm run lint' }, 'bad', true)
    t.tool('Bash', { command: 'npm run lint' }, 'fine')
  })
  expect(lastFailure).toEqual({ command: 'npm test', output: expect.stringMatching(/noise\nexpected 401$/) })
})

test('what the user refused is neither plan nor failure, and what they said about it is an instruction', async () => {
  const refusal = "The user doesn't want to proceed with this tool use."
  const handoff = await handoffOf((t) => {
    t.prompt('go')
    t.tool(
      'ExitPlanMode',
      { plan: 'Rewrite it' },
      `${refusal} To tell you how to proceed, the user said:\nKeep it in Python`,
      true,
    )
    t.tool('Bash', { command: 'rm -rf data' }, refusal, true)
    t.tool(
      'AskUserQuestion',
      {},
      'User has answered your questions: "Which?"="DuckDB". You can now continue with that.',
    )
  })
  expect(handoff).toMatchObject({
    plan: null,
    lastFailure: null,
    instructions: ['Keep it in Python', '"Which?"="DuckDB"'],
  })
})

test('files are those whose edit succeeded, and to-dos follow their updates', async () => {
  const { files, pending } = await handoffOf((t) => {
    t.prompt('go')
    t.tool('Write', { file_path: '/app/src/a.ts', content: '' }, 'ok')
    t.tool('Edit', { file_path: '/app/b.ts', old_string: 'x', new_string: 'y' }, 'not found', true)
    for (const subject of ['one', 'two', 'three']) t.tool('TaskCreate', { subject }, 'ok')
    t.tool('TaskUpdate', { taskId: '1', status: 'completed' }, 'ok')
    t.tool('TaskUpdate', { taskId: '3', status: 'deleted' }, 'ok')
  })
  expect([files, pending]).toEqual([['src/a.ts'], ['two']])
})

test('unfinished work is a call without a result, and a subagent that has not reported back', async () => {
  const { unfinished, nextAction, sessionId } = await handoffOf((t) => {
    t.prompt('go')
    for (const id of ['done', 'running']) {
      t.call(id, 'Agent', { prompt: `task ${id}` })
      t.result(id, 'launched', { toolUseResult: { isAsync: true } })
    }
    t.prompt('<task-notification><tool-use-id>done</tool-use-id></task-notification>')
    t.call('cut', 'Bash', { command: 'npm run migrate' })
    t.limit()
  })
  expect(unfinished).toEqual([
    { kind: 'subagent', text: 'task running' },
    { kind: 'call', text: 'npm run migrate' },
  ])
  expect(nextAction).toBe(`handshake restore ${sessionId} --agent codex --continue`)
})

test("a checkpoint's summary wins over a compaction's and says that it is old; decisions accumulate", async () => {
  const handoff = await handoffOf(
    (t) => {
      t.turn('go', 'We decided to keep cookies. Should we have decided otherwise?')
      t.compact('compacted')
      t.turn('more', 'ok')
    },
    ([, { id }]) => [
      { head: id, summary: 'written', createdAt: 0 },
      { head: id, summary: null },
    ],
    ['use JWT', 'no sessions'],
  )
  expect(handoff).toMatchObject({
    summary: 'written',
    decisions: ['use JWT', 'no sessions', 'We decided to keep cookies.'],
  })
  expect(renderBrief(handoff)).toContain('older than the latest turns (3 newer messages)')
})

test('among hundreds of long prompts, the brief keeps its limit, its last section and a correction', async () => {
  const brief = renderBrief(
    await handoffOf((t) => {
      for (let turn = 0; turn < 300; turn++)
        t.turn(turn === 150 ? 'Never touch billing' : `step ${turn} ${'日本語 '.repeat(2000)}`, 'ok')
    }),
  )
  expect(Buffer.byteLength(brief)).toBeLessThanOrEqual(MAX_BRIEF_BYTES)
  expect(brief).toContain('Never touch billing')
  expect(headings(brief).at(-1)).toBe('How to Resume')
})
