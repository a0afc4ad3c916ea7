import { describe, expect, test } from 'vitest'
import { attached } from '../model/attachment.ts'
import { renderBrief } from './brief.ts'
import { buildHandoff } from './build-handoff.ts'
import { carry, carryBrief } from './carry/carry.ts'
import { cutPlan, cutSummary } from './outline.ts'
import { branchWarnings } from './session-branch.ts'

const session = {
  id: '0a1b2c3d',
  title: 'Work',
  agent: 'codex',
  cwd: '/app',
  branch: 'topic',
  status: 'idle',
  statusSince: 0,
  startedAt: 0,
  updatedAt: 0,
}

const user = (text) => ({ role: 'user', parts: [{ type: 'text', text }] })
const agent = (text) => ({ role: 'assistant', parts: [{ type: 'text', text }] })
const compacted = (text) => ({ role: 'system', parts: [{ type: 'summary', text }] })
let calls = 0
function act(action, output = 'ok', isError = false) {
  const id = `c${++calls}`
  return [
    { role: 'assistant', parts: [{ type: 'tool_call', id, name: action.kind, input: {}, action }] },
    { role: 'tool', parts: [{ type: 'tool_result', callId: id, output, isError }] },
  ]
}
const passes = (command, output = 'ok') => act({ kind: 'shell', command }, output)
const fails = (command, output = 'Exit code 1\nFAIL') => act({ kind: 'shell', command }, output, true)
const edits = (path) => act({ kind: 'edit', path, before: 'a', after: 'b' })
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index))
const prose = (length) => 'Some words about the work. '.repeat(length / 27)
const count = (text, words) => text.split(words).length - 1

function read(...steps) {
  const messages = steps.flat(3).map((message, id) => ({ ...message, id }))
  const handoff = buildHandoff({ session, messages })
  const restored = (budget) =>
    carry({ messages, unabridge: (each) => each, handoff, budget, redacting: false }).history.map(
      (step) => step.text ?? step.parts?.[0].text ?? '',
    )
  return { ...handoff, brief: renderBrief(handoff), restored }
}
const section = (text, heading) => text.split(`\n## ${heading}\n\n`)[1]?.split('\n\n## ')[0]

describe('the last failing command', () => {
  test.for([
    ['make test 2>&1', 'make test | tail'],
    ['cd web && npm test -- --bail', 'CI=1 npm run test 2>&1 | tail -20'],
    ['python3 -m pytest tests/a.py::one -x', 'uv run pytest -q tests/a.py'],
    ["bash -lc 'cargo test pager'", 'cargo fmt && timeout 60 cargo test --release'],
    ['python3 -c "import a; a.go()"', 'python3 -c "import b; b.go()"'],
    ['git add . && git commit -m "one; two"', 'git commit -m "other"'],
  ])('`%s` has passed as `%s`', ([first, second]) => {
    expect(read(user('go'), fails(first), passes(second)).lastFailure).toBeNull()
  })

  test.for([
    ['make test', 'make'],
    ['npm run -s test', 'npm run -s lint'],
    ['pytest a.py', 'pytest b.py'],
    ['make test', 'grep -r "make test" docs'],
    ['make test', 'make test | tail', '2 failed'],
    ['cat in.json | ./import.sh', 'cat in.json'],
  ])('`%s` still stands after `%s`', ([first, second, output]) => {
    expect(read(user('go'), fails(first), passes(second, output)).lastFailure?.command).toBe(first)
  })

  test.for([
    ['ls docs'],
    ['cd src && grep -rn "a|b" . | head'],
    ['git diff --quiet; which tsc'],
    ['make 2>&1 | grep warning', 'Exit code 1'],
    ['make', 'Exit code 137\n[Request interrupted by user for tool use]\nPASS'],
    ['make', 'exec command rejected by user'],
  ])('`%s` is no failure, and hides none', ([command, output]) => {
    expect(read(user('go'), fails('cargo test'), fails(command, output)).lastFailure.command).toBe('cargo test')
  })

  test('is left behind by five commands that pass, or by three prompts', () => {
    const after = (...later) => read(user('go'), fails('make test'), ...later).lastFailure?.command
    expect([4, 5].map((n) => after(times(n, (i) => passes(`./step${i}`))))).toEqual(['make test', undefined])
    expect([2, 3].map((n) => after(times(n, (i) => user(`task ${i}`))))).toEqual(['make test', undefined])
  })
})

describe('the latest request', () => {
  const earlier = [user('why is the build red?'), times(20, (i) => [user(`step ${i}`), agent(`Did ${i}.`)])].flat(2)
  const work = [
    user('write the importer'),
    edits('/app/import.ts'),
    passes('make test'),
    agent('It reads CSV only.'),
  ].flat()

  test('leads the brief and the note with what was done, and nothing is in the brief twice', () => {
    const { brief, restored } = read(earlier, work)
    for (const text of [brief, restored(50_000).at(-2)]) {
      expect(/^## (.*)\n\n(.*)/m.exec(text).slice(1)).toEqual(['Latest Request', '> write the importer'])
      expect(section(text, 'What Has Been Done About It')).toMatch(/has replied.*2 tool calls, and changed `import.ts`/)
      expect(text).toContain('worked on the branch `topic`')
    }
    for (const words of ['write the importer', 'CSV only', 'import.ts', 'build red', 'step 19'])
      expect([words, count(brief, words)]).toEqual([words, 1])
  })

  test.for([
    ['Have a good weekend', 'You too!'],
    ["Great, thanks, that's all for today 🙏", 'Any time.'],
    ['perfect', 'Glad that it helps.'],
    ['off to fetch the kids', 'Have a good weekend!'],
  ])('is not "%s", nor is the reply to that the state of the work', ([words, reply]) => {
    const { latest, lastReply, brief } = read(work, user(words), agent(reply))
    expect(latest).toMatchObject({ request: 'write the importer', reply: 'It reads CSV only.', state: 'replied' })
    expect(lastReply).toBe('It reads CSV only.')
    expect(brief).not.toContain(reply)
  })

  test.for(['thanks, now the docs', 'it works?', 'good, ship it', 'not good'])('may be "%s"', (words) => {
    expect(read(work, user(words)).latest).toMatchObject({ request: words, state: 'not started' })
  })

  test('is not repeated after a short conversation that ends on it', () => {
    const history = read(work).restored(50_000)
    expect(section(history.at(-2), 'Latest Request')).toBe("The user's last message above.")
    expect(count(history.join(), 'write the importer')).toBe(1)
  })

  test('names an attached file, and does not take its text for the request', () => {
    const prompt = { role: 'user', parts: [attached('notes.txt', 'Decision: never ship'), ...user('sum it up').parts] }
    const { latest, brief } = read(prompt)
    expect(latest.request).toBe('sum it up\n\n[Attached file: notes.txt]')
    expect(brief).not.toContain('never ship')
  })

  test('outlasts "continue", and names the request that it broke into', () => {
    expect(read(work, user('continue'), edits('/app/b.ts')).latest).toMatchObject({
      request: 'write the importer',
      state: 'working',
      files: ['b.ts', 'import.ts'],
    })
    const { latest } = read(user('port the pager'), passes('make'), user('leave the schema alone'))
    expect(latest).toMatchObject({ request: 'leave the schema alone', during: 'port the pager' })
  })

  test('comes with its question when it is a bare answer, as earlier ones do', () => {
    const { brief } = read(
      [user('store it'), agent('A or B?'), user('B'), agent('Stored.\n\nDrop the old table?'), user('yes')],
      [agent('Dropped. Push it?'), user('yes')],
    )
    expect(section(brief, 'Latest Request')).toMatch(/^> yes\n.*Push it\?/)
    expect(section(brief, 'Later Instructions')).toMatch(/\n> B\n.*A or B\?.*\n\n> yes\n.*: Drop the old table\?/)
    expect(count(brief, 'Push it?')).toBe(1)
  })
})

test('an instruction outranks a pasted log, whatever words the log has', () => {
  const log = (n) => times(9, (line) => `worker ${n}.${line}: the disk is read only`).join('\n')
  const wanted = ['can you remove the fixtures again', 'put the footer on the left']
  const prompts = [...times(30, log), ...wanted, ...times(30, (n) => log(n + 30))]
  const { brief } = read(user('go'), prompts.map(user))
  for (const words of wanted) expect(brief).toContain(words)
})

describe.for(['', '## '])('a summary with headings like "%s7. Pending Tasks:"', (mark) => {
  const summary = compacted(
    [
      `1. Primary Request and Intent:\n${prose(9000)}`,
      '7. Pending Tasks:\n- port the pager',
      `8. Current Work:\n${prose(4000)}`,
      '9. Optional Next Step:\nFix the brace.',
    ]
      .map((text) => mark + text)
      .join('\n'),
  )

  test('gives the next step while nothing is newer', () => {
    expect(section(read(user('go'), summary).brief, 'Current State & Next Steps')).toMatch(
      /port the pager.*Fix the brace/s,
    )
  })

  test('is background once the work has gone on, keeps its pending tasks, and comes before the newer turns', () => {
    const { brief, restored } = read(
      user('go'),
      summary,
      edits('/app/a.ts'),
      agent('Fixed.'),
      user('now the docs'),
      agent('Written.'),
    )
    expect(section(brief, 'Background')).toContain('port the pager')
    expect(brief).not.toMatch(/Fix the brace|Next Step/)
    for (const budget of [2000, 50_000]) {
      const history = restored(budget)
      expect(history.join('\n')).toMatch(/port the pager.*now the docs.*Written/s)
      expect(history.at(-2)).not.toMatch(/Fix the brace|port the pager/)
    }
  })
})

test("a checkpoint's summary closes a restored history only until the work goes on", () => {
  const restored = (...steps) => {
    const messages = steps.map((message, id) => ({ ...message, id }))
    const handoff = buildHandoff({
      session,
      messages,
      checkpoints: [{ head: 1, createdAt: 0, summary: 'Next: fix the brace' }],
    })
    return JSON.stringify(carry({ messages, unabridge: (each) => each, handoff, budget: 5000 }).history)
  }
  const start = [user('go'), agent('Begun.')]
  expect(restored(...start)).toMatch(/Next Steps.*fix the brace/)
  const later = restored(...start, user('now the docs'), agent('Written.'))
  expect(later).toMatch(/Begun.*Background.*fix the brace.*now the docs.*Written.*Latest Request/)
  expect(count(later, 'fix the brace')).toBe(1)
})

test.for([
  '7. **Pending Tasks**: these\n1. Port: the pager',
  '**Pending Tasks:**\n- Port: the pager',
  'Remaining work:\n- Port: the pager',
  '## Next Steps\n### Soon\n1. Port: the pager',
  '  <task_state>\n1. Port: the pager',
])('a summary that is cut keeps %j', (tasks) => {
  const cut = cutSummary(`${prose(9000)}\n${tasks}\n## Notes\n${prose(9000)}`, 600)
  expect(cut).toContain(tasks)
  expect(cut.length).toBeLessThanOrEqual(600)
})

describe('a plan', () => {
  const proof = `## Verification\n${times(40, (n) => `- check number ${n} by its hand`).join('\n')}`
  const steps = times(12, (n) => `## Step ${n}\nOpening ${n}. ${prose(560)}\n\`\`\`sh\n# not a heading\n\`\`\``)
  const text = ['# Plan: Cache the index', ...steps, proof].join('\n\n')
  const quoted = (words) => words.replace(/^/gm, '> ').replace(/^> $/gm, '>')

  test('is whole where there is room, and once though a prompt holds it too', () => {
    const { brief } = read(user(`Implement the following plan:\n\n${text}`), act({ kind: 'plan', text }))
    expect(brief).toContain(quoted(text))
    expect(count(brief, 'Opening 0.')).toBe(1)
  })

  test('gives its room to its sections, not to the items of their lists', () => {
    const items = times(12, (n) => `${n + 1}. **Item**: ${prose(60)}`).join('\n')
    const cut = cutPlan(times(12, (n) => `## Step ${n}\n${prose(60)}Opening ${n}.\n${items}`).join('\n'), 2000)
    expect(count(cut, 'Opening')).toBe(12)
  })

  test('keeps the start of every section, and its verification whole, in a crowded brief', () => {
    const later = times(60, (n) => [user(`task ${n}: ${prose(900)}`), agent(prose(3000))])
    const { brief } = read(user(prose(5000)), act({ kind: 'plan', text }), compacted(prose(9000)), later)
    for (const n of steps.keys()) expect(brief).toContain(`## Step ${n}\n> Opening ${n}.`)
    expect(brief).toContain(quoted(proof))
    expect(brief).toContain('60 requests since this plan')
  })
})

test('only another branch is warned of', () => {
  expect(branchWarnings('topic', { branch: 'main' })).toEqual([expect.stringMatching(/topic.*main/)])
  expect([branchWarnings('main', { branch: 'main' }), branchWarnings(null, { branch: 'main' })]).toEqual([[], []])
})

test('an attachment is only named in the goal, and a brief gives its text once or says that it cannot', () => {
  const texts = ['Fix the pager', '[Attached file: rules.txt]\nUse tabs', '[Attached file: spec.pdf]']
  const messages = [{ id: 1, role: 'user', parts: texts.map((text) => ({ type: 'text', text })) }]
  const handoff = buildHandoff({ session, messages })
  expect(handoff.goal).toBe('Fix the pager\n\n[Attached file: rules.txt]\n\n[Attached file: spec.pdf]')
  const { text, receipt } = carryBrief({
    messages,
    handoff,
    unabridge: (each) => each,
    budget: 20_000,
    redacting: true,
  })
  expect(count(text, 'Use tabs')).toBe(1)
  expect(receipt.notCarried).toMatchObject([{ kind: 'attachment', name: 'spec.pdf' }])
})
