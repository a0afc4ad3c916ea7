import { expect, test } from 'vitest'
import { parseQuery } from '../../src/history/search/query.ts'
import { findMatches } from './matches.ts'

const FAR = ' '.repeat(300)
const find = (text, query) => findMatches(text, JSON.parse(JSON.stringify(parseQuery(query, (word) => word))))
const marked = (text, query) => find(text, query).map(({ start, end }) => text.slice(start, end))
const best = (text, query) => text.slice(find(text, query).find(({ score }) => score).start)

test('the best match is where most of the words are together, and then where they are as typed', () => {
  expect(best(`card card${FAR}refund${FAR}refund a card here${FAR}card`, 'card refund')).toMatch(/^card here/)
  expect(best(`cards${FAR}card one${FAR}card two`, 'card')).toMatch(/^card one/)
})

test('a word such as "the" is marked only beside the others', () => {
  expect(marked(`the${FAR}the card${FAR}the`, 'the card')).toEqual(['the', 'card'])
  expect(marked(`the${FAR}the`, 'the')).toEqual(['the', 'the'])
})

test('the best match is marked however many come before it', () => {
  const text = `${'card '.repeat(5000)}refund`
  expect(best(text, 'card refund')).toBe('refund')
  expect(find(text, 'card refund').length).toBeLessThan(1000)
})

test('a text without the words has no match', () => {
  expect(find('nothing', 'card')).toEqual([])
})
