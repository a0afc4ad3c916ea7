import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { jsonIn } from '../../packages/daemon/src/model/json.ts'
import { agents } from '../../packages/daemon/src/system/agents/index.ts'
import { messagesOf } from '../../packages/daemon/src/system/store/messages.ts'
import { unabridger } from '../../packages/daemon/src/system/store/whole-messages.ts'
import { codexWorld, threadId } from '../support/codex-rollouts.ts'
import { FIXTURES } from '../support/fixtures.ts'
import { byteMutations, mutations } from '../support/mutations.ts'
import { put } from '../support/scratch.ts'
import { machine } from '../support/session-exports.ts'
import { sliced } from '../support/slice.ts'
import { specimensOf } from '../support/specimens.ts'
import { expectUsable } from '../support/usable.ts'

const SEED = 20_260_301
const RUNS = sliced({ slice: 20, full: 100 })

/** What a part says, and the words by which the record that it came from is known. */
function traceOf({ type, id, callId, text, output, data }) {
  const content = text ?? output ?? data ?? ''
  const mark = id ?? callId ?? /[\w ]{1,30}/.exec(content)?.[0]
  return { mark, content: `${type === 'tool_call'} ${mark} ${content}` }
}

/** Some parts are in a reader's own words, and sum up several records. */
const isQuoted = ({ type, output }) => type !== 'notice' && !output?.startsWith('The output is that of the calls')

/** A call that has no id of its own is known by its input. */
function asWritten(part) {
  if (part.type === 'tool_result') return []
  return part.type === 'tool_call' ? { type: part.type, text: JSON.stringify(part.input) } : part
}

async function saved(agent, { home, hasBareCalls }) {
  const store = machine()
  const results = await store.saveAll(agent, { HOME: home })
  const sessions = results.map(({ session }) => session)
  const traces = (all) =>
    sessions
      .flatMap(({ id }) => messagesOf(store.db, id, { all }).map(unabridger(store.db, id)))
      .flatMap(({ parts }) => (hasBareCalls ? parts.flatMap(asWritten) : parts))
      .filter(isQuoted)
      .map(traceOf)
  const skipped = store.db.get('SELECT total(count) AS total FROM skipped').total
  return { store, sessions, skipped, live: traces(false), all: traces(true) }
}

const missing = (traces, among) => traces.filter(({ content }) => !among.some((each) => each.content === content))

test.for(agents)('$name: a spoilt record costs only itself, is counted, and the rest can be used', async (agent) => {
  const specimens = []
  for (const specimen of specimensOf(agent.name)) specimens.push({ ...specimen, clean: await saved(agent, specimen) })
  const targets = specimens.flatMap((specimen) =>
    specimen.records.map((record, index) => ({ specimen, record, index })),
  )
  const anyTarget = fc.noBias(fc.nat(targets.length - 1))

  const property = fc.asyncProperty(anyTarget, mutations, fc.nat(), async (target, { kind, apply }, destination) => {
    const { specimen, record, index } = targets[target]
    const spoilt = apply(record)
    specimen.swap(index, spoilt)
    const { store, sessions, skipped, live, all } = await saved(agent, specimen)
    specimen.swap(index, record)
    const context = `${spoilt}`.slice(0, 1500)

    const text = `${spoilt}`.replaceAll('\0', '').trim()
    const broken = text !== '' && jsonIn(text) === undefined
    // A record that is still valid may now be a rewind, which takes others off the live branch but erases nothing.
    const lost = missing(specimen.clean.live, broken || kind === 'retype' ? live : all)
    const scope = specimen.scopeOf(index)
    expect(
      lost.filter(({ mark }) => !scope.includes(mark)),
      context,
    ).toEqual([])
    const shrank = live.length < specimen.clean.live.length
    if (broken || (kind === 'retype' && shrank)) expect(skipped, context).toBeGreaterThan(specimen.clean.skipped)

    for (const session of sessions) await expectUsable(store, session, agents[destination % agents.length])
    store.db.connection.close()
  })
  await fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true })
})

test('a compressed rollout with spoilt bytes is read as far as it can be, and what is missing is counted', async () => {
  const file = readFileSync(join(FIXTURES, 'rollout.jsonl.zst'))
  async function save(bytes) {
    const world = codexWorld()
    put(`${world.pathOf(threadId(1))}.zst`, bytes)
    const { messages, skipped } = await world.save(threadId(1))
    world.store.db.connection.close()
    return { messages, skipped }
  }
  const clean = await save(file)
  expect(clean).toMatchObject({ messages: expect.arrayContaining([expect.anything()]), skipped: [] })

  const property = fc.asyncProperty(byteMutations, async ({ apply }) => {
    const { messages, skipped } = await save(apply(file))
    if (messages.length < clean.messages.length) expect(skipped).not.toEqual([])
  })
  await fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true })
})
