import { describe, expect, test } from 'vitest'
import { claudeTranscript } from '../../../../tests/support/claude-transcript.ts'
import { memoryStore } from '../../../../tests/support/saved.ts'
import { scratchFolder } from '../../../../tests/support/scratch.ts'
import { partsOf } from '../model/message.ts'
import { claudeCode } from '../system/agents/claude-code/index.ts'
import { buildHandoff } from './build-handoff.ts'

function start() {
  const HOME = scratchFolder()
  const store = memoryStore()
  const t = claudeTranscript(HOME, '/app')
  const save = () => store.save(claudeCode, claudeCode.transcripts.find({ HOME }, t.id))
  return { ...t, save, handoff: async () => buildHandoff(await save()) }
}

describe('background work', () => {
  const news = (tag: string, fields: string) => `<${tag}-notification>\n${fields}\n</${tag}-notification>`
  const DONE = news('task', '<task-id>a1</task-id>\n<status>completed</status>\n<summary>done</summary>')
  const enqueue = (content: string) => (t) => t.line({ type: 'queue-operation', operation: 'enqueue', content })
  const answer = (output: string, toolUseResult?: object) => (t) => {
    t.call('t2', 'TaskOutput', { task_id: 'a1' })
    t.result('t2', output, { toolUseResult })
  }

  async function launched(toolUseResult: object = { isAsync: true, status: 'async_launched', agentId: 'a1' }) {
    const t = start()
    t.prompt('go')
    t.call('t1', 'Task', { prompt: 'look around', run_in_background: true })
    t.result('t1', 'launched', { toolUseResult })
    expect((await t.handoff()).unfinished).toHaveLength(1)
    return t
  }

  test.each([
    ['its output', answer('…', { task: { task_id: 'a1', status: 'completed' } })],
    ['its output as text', answer('<task_id>a1</task_id>\n\n<task_type>x</task_type>\n\n<status>failed</status>')],
    ['BashOutput', answer('…', { shellId: 'a1', status: 'completed' })],
    ['being stopped', answer('…', { message: 'Stopped', task_id: 'a1' })],
    ['being gone', answer('<tool_use_error>No task found with ID: a1</tool_use_error>')],
    ['a notification', (t) => t.prompt(DONE)],
    ['a queued one', enqueue(news('agent', '<agent-id>a1</agent-id>\n<status>completed</status>'))],
    ["a shell's", enqueue(news('bash', '<shell-id>a1</shell-id>\n<status>killed</status>'))],
    [
      'a status',
      (t) => t.chain({ type: 'attachment', attachment: { type: 'task_status', taskId: 'a1', status: 'completed' } }),
    ],
  ])('ends with %s', async (_, end) => {
    for (const t of [await launched(), await launched({ backgroundTaskId: 'a1' })]) {
      end(t)
      t.reply('Seen.')
      expect((await t.handoff()).unfinished).toEqual([])
    }
  })

  test.each([
    ['a look that timed out', answer('…', { retrieval_status: 'timeout', task: { task_id: 'a1', status: 'running' } })],
    ['an event', enqueue(news('task', '<task-id>a1</task-id>\n<event>a line</event>'))],
    ["another's end", enqueue(DONE.replace('a1', 'a2'))],
  ])('goes on after %s', async (_, other) => {
    const t = await launched()
    other(t)
    expect((await t.handoff()).unfinished).toHaveLength(1)
  })

  test.each([
    ['killed', 1],
    ['completed', 0],
  ])('that is %s after a usage limit leaves %i unfinished', async (status, left) => {
    const t = await launched()
    t.limit()
    enqueue(news('task', `<task-id>a1</task-id>\n<status>${status}</status>`))(t)
    expect((await t.handoff()).unfinished).toHaveLength(left)
  })

  test('is reported once when its notification is queued and then delivered', async () => {
    const t = await launched()
    enqueue(DONE)(t)
    t.prompt(`${DONE}\nRead the output file.`)
    expect(partsOf((await t.save()).messages, 'notice')).toMatchObject([{ text: 'done', callId: 't1' }])
  })
})

describe('an approved plan', () => {
  const plan = '# Plan: Cache the index\n\n## Verification\n- run make'

  test('that opens a session is its plan and its title, without what Claude Code adds', async () => {
    const t = start()
    const trailer = 'If you need specific details from before exiting plan mode, read x.jsonl'
    t.prompt(`Implement the following plan:\n\n${plan}\n\n${trailer}\n\nUser feedback on this plan: no Redis`, {
      planContent: plan,
    })
    const handoff = await t.handoff()
    expect(handoff).toMatchObject({ plan, title: 'Cache the index', goal: expect.stringContaining('no Redis') })
    expect(JSON.stringify(handoff)).not.toContain(trailer)
  })

  test.each([{ plan }, { plan: 'A draft' }, {}])('is the one in the result, after a call with %j', async (input) => {
    const t = start()
    t.prompt('plan it')
    t.call('t1', 'ExitPlanMode', input)
    await t.save()
    t.result('t1', 'User has approved your plan.', { toolUseResult: { plan, isAgent: false } })
    expect((await t.handoff()).plan).toBe(plan)
  })
})
