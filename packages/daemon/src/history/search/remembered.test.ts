import { beforeAll, describe, expect, test } from 'vitest'
import { memoryStore } from '../../../../../tests/support/saved.ts'
import { openDatabase } from '../../system/store/database.ts'
import { updateSession } from '../../system/store/sessions.ts'
import { ingest } from '../capture/ingest.ts'
import { searchHistory } from './search.ts'

const DAY = 86_400_000

function start(db = memoryStore().db) {
  const hits = (query, options = {}) => searchHistory(db, query, { limit: 20, ...options })
  return {
    db,
    hits,
    titles: (query, options = {}) => [...new Set(hits(query, options).map(({ title }) => title))],
    post: (title, texts, { cwd = '/app', time = Date.now() } = {}) =>
      ingest(db, {
        agent: 'tool',
        session: { id: title, working_dir: cwd },
        messages: [title, ...texts].map((content, id) => ({ id, role: 'user', content, created_at: time })),
      }),
  }
}

const marked = ({ snippet, highlights }) => highlights.map(({ start, end }) => snippet.slice(start, end))

describe('a conversation is found from a vague memory, ahead of newer ones that are less like it', () => {
  const t = start(openDatabase(':memory:'))
  beforeAll(async () => {
    const said = ['A customer was charged twice', 'The Stripe webhook retries', 'Add an idempotency key', 'Refund him']
    await t.post('Billing', said, { time: Date.now() - DAY })
    await t.post('Styles', ['a stripe on the table', 'render it twice', 'the chart of a customer'])
    await t.post('Policy', ['write the refund policy', 'a web hook'])
  })

  test.each([
    ['charge', 'forms'],
    ['charging', 'forms'],
    ['webhooks', 'forms'],
    ['idempot', 'forms'],
    ['idempotent', 'forms'],
    ['retry', 'forms'],
    ['stripe-webhooks', 'forms'],
    ['idempotencyKey', 'forms'],
    ['customers charges', 'forms'],
    ['"charged twice"', 'exact'],
    ['stripe refund', 'spread'],
    ['refunded stri', 'spread'],
    ['"charged twice" refunds', 'spread'],
    ['when we refunded the stripe customer', 'spread'],
    ['double charge', 'partial'],
    ['duplicate stripe refund', 'partial'],
  ])('%s', (query, match) => {
    expect(t.hits(query)[0]).toMatchObject({ title: 'Billing', project: '/app', match, partial: match === 'partial' })
  })

  test.each(['"charges twice"', '"charge"', '"idempot"', 'the zebra'])('%s finds nothing', (query) => {
    expect(t.hits(query)).toEqual([])
  })

  test('each word is shown where it was said, and no partial match beside a whole one', () => {
    expect(t.hits('stripe refund').flatMap(marked).sort()).toEqual(['Refund', 'Stripe'])
  })

  test('a pasted paragraph is a query', () => {
    const words = Array.from({ length: 100 }, (_, at) => `saving${'abcdefghij'[at % 10]}Pages${at}`)
    expect(t.hits(['webhooks', ...words].join(' '))).toMatchObject([{ title: 'Billing', partial: true }])
  })

  test('a partial match says what it lacks', () => {
    expect(t.hits('paypal webhook refund', { perThread: 1 })).toMatchObject([
      { title: 'Billing', missing: ['paypal'] },
      { title: 'Policy', missing: ['paypal', 'webhook'] },
    ])
  })
})

test.each([
  ['PagerConfig', 'renamed loadPagerConfig', ['PagerConfig']],
  ['pagerconfig', 'renamed loadPagerConfig', ['PagerConfig']],
  ['pager_config', 'renamed loadPagerConfig', ['PagerConfig']],
  ['loadPager', 'renamed loadPagerConfig', ['loadPagerConfig']],
  ['configs', 'renamed loadPagerConfig', ['Config']],
  ['PagerConfig', 'set LOAD_PAGER_CONFIG', ['PAGER_CONFIG']],
  ['server', 'an HTTPServer', ['Server']],
  ['url', 'call parseURL', ['URL']],
  ['github', 'on GitHub', ['GitHub']],
  ['cart/check', 'in src/cart/checkout.ts', ['cart/checkout']],
  ['keeping unknown keys', 'keep the unknown key', ['keep', 'unknown', 'key']],
  ['running', 'it runs', ['runs']],
  ['save', 'while saving', ['saving']],
  ['queries', 'one query', ['query']],
  ['deployment', 'we deployed', ['deployed']],
  ['migration', 'migrate it', ['migrate']],
  ['ошибк', 'две ошибки', ['ошибки']],
  ['config 数据', '请修复loadConfig的数据库', ['Config', '数据']],
])('%s finds %j', async (query, text, highlights) => {
  const t = start()
  await t.post('One', [text])
  expect(t.hits(query).map(marked)).toEqual([highlights])
})

test.each(['"config"', 'age', 'lo'])('%s does not find loadPagerConfig', async (query) => {
  const t = start()
  await t.post('One', ['loadPagerConfig'])
  expect(t.hits(query)).toEqual([])
})

test('exact words rank above other forms, and one message above several', async () => {
  const t = start()
  await t.post('Exact', ['pager and footer, among many other words'], { time: Date.now() - 3 * DAY })
  await t.post('Forms', ['pagers, footers'], { time: Date.now() - 2 * DAY })
  await t.post('Apart', ['fix the pager', 'and the footer'], { time: Date.now() - DAY })
  await t.post('Apart in forms', ['pagers', 'footers'])
  await t.post('Half', ['pager'])
  expect(t.titles('pager footer')).toEqual(['Exact', 'Forms', 'Apart', 'Apart in forms'])
  expect(t.titles('pager footer', { since: Date.now() - 1.5 * DAY })).toEqual(['Apart', 'Apart in forms'])
})

test("words may be spread over a thread's sessions, subagents and title", async () => {
  const t = start()
  const first = await t.post('First', ['alpha'])
  updateSession(t.db, { ...(await t.post('Child', ['bravo'])), parentNativeId: 'First' })
  const copy = await t.post('Copy', ['charlie'])
  updateSession(t.db, {
    ...copy,
    restoredFrom: first.id,
    restoredHead: first.head,
    title: 'Delta',
    titleSource: 'user',
  })
  const hits = t.hits('alpha bravo charlie deltas')
  expect(hits).toMatchObject(Array(4).fill({ thread: first.id, title: 'Delta', match: 'spread' }))
  expect(t.hits('delta')).toMatchObject([{ kind: 'title', sessionId: copy.id, messageId: copy.head }])
  updateSession(t.db, { ...copy, restoredFrom: first.id, title: first.title, titleSource: 'user' })
  expect(t.hits('first')).toMatchObject([{ kind: 'message', sessionId: first.id }])
  expect(t.hits('delta', { project: '/other' })).toEqual([])
})

test('a common word counts for an old thread, however often it has been said since', async () => {
  const t = start()
  await t.post('Old', ['common', 'rare'], { time: Date.now() - DAY })
  await t.post('New', Array(2100).fill('common'))
  expect(t.hits('common rare')).toMatchObject(Array(2).fill({ title: 'Old', match: 'spread' }))
  expect(t.titles('common', { perThread: 1 })).toEqual(['New', 'Old'])
})

test("a thread's hits come together, and may be limited", async () => {
  const t = start()
  await t.post('One', ['cache', 'cached', 'caching'])
  await t.post('Two', ['cache it'])
  expect(t.hits('cache').map(({ title }) => title)).toEqual(['One', 'One', 'One', 'Two'])
  expect(t.hits('cache', { limit: 3 }).slice(0, 2)).toEqual(t.hits('cache', { limit: 2 }))
  expect(t.hits('cache', { perThread: 1 }).map(({ snippet }) => snippet)).toEqual(['cache', 'cache it'])
})
