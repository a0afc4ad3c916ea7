// Invented sessions that between them hold everything the page draws.
import { mkdirSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { crc32, deflateSync } from 'node:zlib'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { call, header, item, output, reply, user } from '../support/codex-rollouts.ts'
import { uuid } from '../support/ids.ts'
import { put } from '../support/scratch.ts'
import type { Scene } from './scene.ts'

const HOUR = 60

const BEFORE = `export async function deliver(hook, event) {
  const response = await post(hook.url, event)
  if (!response.ok) throw new DeliveryError(response.status)
}
`

const AFTER = `const MAX_ATTEMPTS = 5

export async function deliver(hook, event) {
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
    const response = await post(hook.url, event, { 'Idempotency-Key': event.id })
    if (response.ok) return
    if (response.status < 500) throw new DeliveryError(response.status)
    await sleep(backoff(attempt))
  }
  await deadLetters.add(event)
}
`

const BACKOFF = `// Full jitter, so that a recovering server is not hit all at once.
export const backoff = (attempt) => Math.random() * 500 * 2 ** attempt
`

const PLAN = `## Why deliveries are lost

\`deliver\` makes **one** attempt, so every deploy on the receiving side drops events. I propose:

1. Retry server errors with exponential backoff.
2. Send an \`Idempotency-Key\`, so that a retry is safe.
3. Keep what still fails in a dead-letter queue.

| Response | Today | Proposed |
|---|---|---|
| 2xx | delivered | delivered |
| 4xx | dropped | reported at once |
| 5xx | dropped | retried up to 5 times |

\`\`\`js
${BACKOFF}\`\`\`

> The header follows [the IETF draft](https://example.com/idempotency-key).`

/** A clock that starts some minutes ago and moves a few seconds with each record. */
function clock(minutesAgo: number) {
  let now = Date.now() - minutesAgo * 60_000
  return () => {
    now += 4000
    return now
  }
}

function folder({ home }: Scene, name: string) {
  mkdirSync(join(home, name), { recursive: true })
  return join(home, name)
}

export function claudeSession(scene: Scene, project: string, customTitle: string, minutesAgo: number) {
  const transcript = claudeTranscript(scene.home, folder(scene, project), {
    at: clock(minutesAgo),
    model: 'claude-sonnet-4-5',
  })
  transcript.line({ type: 'custom-title', customTitle, sessionId: transcript.id })
  return transcript
}

export function codexSession(scene: Scene, project: string, minutesAgo: number, records: object[]) {
  const [id, at] = [uuid(), clock(minutesAgo)]
  const lines = [header(id, { cwd: folder(scene, project), git: { branch: 'main' } }), ...records].map(
    (record) => `${JSON.stringify({ ...record, timestamp: new Date(at()).toISOString() })}\n`,
  )
  put(join(scene.home, '.codex/sessions/2026/01/02', `rollout-2026-01-02T10-00-00-${id}.jsonl`), lines.join(''))
}

/** A bar chart, as a PNG in base64. */
function chart() {
  const [width, height, bars] = [360, 120, [12, 18, 14, 96, 108, 22, 16, 84, 20]]
  const pixel = (x: number, y: number) =>
    x % 40 > 6 && x % 40 < 34 && height - y < (bars[Math.floor(x / 40)] ?? 0) ? [214, 92, 84] : [244, 244, 246]
  const row = (y: number) => [0, ...Array.from({ length: width }, (_, x) => pixel(x, y)).flat()]
  const word = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex')
  const chunk = (type: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(type), data])
    return Buffer.concat([word(data.length), body, word(crc32(body))])
  }
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([word(width), word(height), Buffer.from([8, 2, 0, 0, 0])])),
    chunk('IDAT', deflateSync(Buffer.from(Array.from({ length: height }, (_, y) => row(y)).flat()))),
    chunk('IEND', Buffer.alloc(0)),
  ]).toString('base64')
}

/** The long one: an image, a subagent, a compaction, three checkpoints, and a restore into Codex. */
export async function webhookStory(scene: Scene) {
  const file_path = put(join(scene.project, 'src/webhooks.js'), BEFORE)
  scene.git('add', file_path)
  scene.git('commit', '-m', 'Deliver webhooks')
  const title = 'Retry failed webhook deliveries'
  const session = claudeSession(scene, 'shop', title, 12)
  const checkpoint = async (name: string, decisions: string[] = []) => {
    await scene.run('sync')
    await scene.api().post('checkpoint', { session: session.id, title: name, decisions })
  }

  session.prompt([
    { type: 'text', text: 'Merchants are missing order webhooks. These are the failures per hour. What is going on?' },
    { type: 'image', source: { type: 'base64', media_type: 'image/png', data: chart() } },
  ])
  session.tool('Read', { file_path }, BEFORE)
  const task = { description: 'Find the callers of deliver', prompt: 'List every caller of deliver().' }
  const finding = 'Two callers: the checkout handler and the refund job. Neither catches `DeliveryError`.'
  session.call('toolu_callers', 'Task', task)
  const subagent = claudeTranscript(scene.home, scene.project, { at: clock(12) })
  const side = { isSidechain: true, agentId: 'callers', sessionId: session.id }
  subagent.prompt(task.prompt, side)
  subagent.reply(finding, side)
  const stem = join(session.path.replace(/\.jsonl$/, ''), 'subagents', 'agent-callers')
  put(`${stem}.meta.json`, JSON.stringify({ description: task.description, toolUseId: 'toolu_callers' }))
  renameSync(subagent.path, `${stem}.jsonl`)
  session.result('toolu_callers', finding)
  session.reply(PLAN)
  await checkpoint('Before the retries')

  session.prompt('Go ahead, but never retry a 4xx.')
  put(file_path, AFTER)
  const backoff = put(join(scene.project, 'src/backoff.js'), BACKOFF)
  session.tool('Edit', { file_path, old_string: BEFORE, new_string: AFTER }, 'The file has been updated.')
  session.tool('Write', { file_path: backoff, content: BACKOFF }, 'File created.')
  session.tool(
    'Bash',
    { command: 'npm test' },
    'Exit code 1\n✖ gives up after five attempts\nℹ pass 14\nℹ fail 1',
    true,
  )
  session.reply('Retries are in. One test still expects a single attempt.')
  await checkpoint('Retry with backoff', ['Never retry a 4xx'])

  session.compact('Webhook delivery now retries server errors five times with jitter. One test is left to update.')
  session.prompt('Make the number of attempts a setting.')
  put(file_path, AFTER.replace('= 5', '= Number(process.env.WEBHOOK_ATTEMPTS ?? 5)'))
  session.tool('Bash', { command: 'npm test' }, 'ℹ pass 15\nℹ fail 0')
  session.reply('`WEBHOOK_ATTEMPTS` now sets it, and all 15 tests pass.')
  await checkpoint(title)
  await scene.run('restore', session.id, '--agent', 'codex', '--no-launch')
}

export function shortStories(scene: Scene) {
  const waiting = claudeSession(scene, 'billing', 'Move invoices to integer cents', 3)
  waiting.prompt('Invoice totals are off by a cent now and then. Stop using floats.')
  waiting.call('toolu_ask', 'AskUserQuestion', { questions: [{ question: 'Round half up, or half to even?' }] })

  const running = claudeSession(scene, 'docs-site', 'Add search to the docs', 1)
  running.prompt('Add client-side search to the docs, under 20 KB.')
  running.tool('Bash', { command: 'npm run build' }, 'Built 48 pages in 1.2 s')

  codexSession(scene, 'billing', 3 * HOUR, [
    user('Speed up the monthly revenue report'),
    item('reasoning', { summary: [{ type: 'summary_text', text: 'The plan will show whether an index is used.' }] }),
    call('explain', 'exec_command', { cmd: 'psql -f reports/revenue.explain.sql' }),
    output('explain', 'Seq Scan on invoices (rows=2400113)\nExecution Time: 8412 ms'),
    reply('It scans every invoice. This takes it to 40 ms:\n\n```sql\nCREATE INDEX ON invoices (paid_at);\n```'),
  ])
  codexSession(scene, 'docs-site', 27 * HOUR, [user('Fix the broken links in the changelog'), reply('Fixed all six.')])
  claudeSession(scene, 'shop', 'Explain the cart reducer', 50 * HOUR).turn(
    'How does the cart merge after sign-in?',
    'Lines with the same SKU are summed, and the newer coupon wins.',
  )
  claudeSession(scene, 'billing', 'Upgrade to Postgres 17', 200 * HOUR).turn(
    'What breaks if we upgrade to Postgres 17?',
    'Only the backup script, which reads a renamed statistics column.',
  )
}
