import { setImmediate } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { openCatalogue } from './catalogue.ts'
import { layOut } from './layout.ts'
import { rematch } from './screen.ts'
import { sessionMenu } from './session-menu.ts'
import { textSearch } from './text-search.ts'

const thread = (title: string, agents = ['codex']) => ({
  ...{ id: title, thread: title, nativeId: title, title, project: '/shop', status: 'idle', updatedAt: '2026-01-01' },
  path: agents.map((agent) => ({ id: title, agent })),
})
const hit = (title: string, missing = []) => ({
  thread: title,
  missing,
  snippet: 'a refund',
  highlights: [{ start: 2, end: 8 }],
})

/** A menu whose searches are answered by the test. */
async function open(threads: object[]) {
  const asked = []
  const get = async (name, { query, offset, limit }) =>
    name === 'sessions'
      ? threads.slice(offset, offset + limit)
      : new Promise((resolve, reject) => asked.push({ query, resolve, reject }))
  const catalogue = await openCatalogue({ get }, '/shop')
  const search = textSearch({ get }, () => rematch(view, menu), new AbortController().signal)
  const menu = sessionMenu(catalogue, search, () => [])
  const view = { query: '', caret: 0, matches: menu.matching(''), focus: 0 }
  return {
    asked,
    view,
    type: (query: string) => Object.assign(view, { query, matches: menu.matching(query), focus: 0 }),
    screen: (columns = 80) => layOut(menu, view, { columns, rows: 24 }, (_, text) => text).join('\n'),
    async loadMore() {
      await catalogue.loadMore()
      rematch(view, menu)
    },
    async answer(hits: object[]) {
      asked.at(-1).resolve(hits)
      await setImmediate()
    },
  }
}

test('titles match at once, words that were typed over are not searched, and their answer is never shown', async () => {
  const { asked, type, screen, answer } = await open(['Refund policy', 'Stale', 'Billing'].map((each) => thread(each)))
  for (const query of ['r', 're', 'ref', 'refund']) type(query)
  expect(screen()).toMatch(/❯ Refund policy.*\n +Searching…/)
  await answer([hit('Stale')])
  expect(screen()).not.toContain('Stale')
  await answer([hit('Billing'), hit('Archived'), hit('Refund policy')])
  expect(screen()).toMatch(/❯ Refund policy.*\n +Billing.*\n +a refund\n─/)
  expect(asked.map(({ query }) => query)).toEqual(['re', 'refund'])
  type('refunx')
  expect(screen()).not.toContain('Billing')
})

test('the focus stays on its thread when a later page adds a row above it', async () => {
  const routine = Array.from({ length: 100 }, (_, index) => thread(`Routine ${index}`))
  const { type, screen, answer, loadMore } = await open([...routine, thread('Refund policy')])
  type('refund')
  await answer([hit('Routine 7')])
  await loadMore()
  expect(screen()).toMatch(/ {2}Refund policy.*\n❯ Routine 7/)
})

test('a partial match is left out, unless it only lacks a word that has just been begun', async () => {
  const { type, screen, answer } = await open([thread('Billing')])
  type('refund St')
  await answer([hit('Billing', ['St'])])
  expect(screen()).toContain('❯ Billing')
  type('refund Stale')
  await answer([hit('Billing', ['Stale'])])
  expect(screen()).toContain('Nothing matches.')
})

test('a search that fails says so, and titles still match', async () => {
  const { asked, type, screen } = await open([thread('Refund policy')])
  type('refund')
  asked[0].reject(new Error('The disk is full.'))
  await setImmediate()
  expect(screen()).toMatch(/❯ Refund policy.*\n +Only titles were searched. The disk is full./)
})

test('a long path keeps its end', async () => {
  const { screen } = await open([thread('Billing', ['claude-code', 'gemini', 'codex', 'opencode'])])
  expect(screen(140)).toContain('shop  claude-code → gemini → codex → opencode  idle')
  expect(screen(80)).toContain('shop  … → codex → opencode  idle')
})
