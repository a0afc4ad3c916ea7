import { expect, test } from 'vitest'
import { freeAgentFor } from '../data/limits.ts'
import { foremost, needsOf, tally } from './needs.ts'

const NOW = Date.UTC(2026, 2, 10, 12)
const [PAST, FUTURE] = [-1, 1].map((offset) => new Date(NOW + offset).toISOString())

const work = (urgency: string, statusReason: string | null = null, rest = {}) => ({
  urgency,
  status: urgency,
  statusReason,
  resetsAt: null,
  unmerged: null,
  overlaps: [],
  ...rest,
})

test('only what needs the user is listed, each with why', () => {
  const unmerged = { target: 'main', commits: 2, files: 3, uncommitted: 1 }
  const live = [
    work('error', 'overloaded'),
    work('error', 'usage limit', { resetsAt: PAST }),
    work('blocked', 'permission'),
    work('waiting', 'not begun: see its screen'),
    work('running', null, { unmerged }),
    work('idle'),
    work('stopped'),
    work('stopped', null, { unmerged }),
  ]
  expect(needsOf(live, NOW).map(({ why }) => why)).toEqual([
    'Stopped at a usage limit that has reset',
    'Failed: overloaded',
    'Needs a permission',
    'Not begun: see its screen',
    '2 commits and 1 uncommitted file to merge into main',
  ])
})

test('forty of one kind do not hide the only one of another', () => {
  const needs = needsOf([...Array.from({ length: 40 }, () => work('waiting')), work('review')], NOW)
  expect(foremost(needs, 3)).toEqual([needs[0], needs[1], needs[40]])
  expect(tally(needs)).toBe('40 waiting, 1 to review')
})

test('work goes on in a free agent, and in its own once that has reset', () => {
  const agent = (name: string, rest = {}) => ({ name, restorable: true, installed: true, count: 1, ...rest })
  const others = [
    agent('untimed', { limited: true, resetsAt: null, count: 9 }),
    agent('absent', { installed: false, count: 0 }),
    agent('posted', { restorable: false, count: 9 }),
  ]
  const choice = (resetsAt: string, ...free: object[]) =>
    freeAgentFor({ agent: 'own', resetsAt }, [agent('own', { limited: true, resetsAt }), ...others, ...free], NOW)?.name
  expect(choice(FUTURE)).toBeUndefined()
  expect(choice(FUTURE, agent('rare'), agent('usual', { count: 5 }))).toBe('usual')
  expect(choice(PAST, agent('usual', { count: 5 }))).toBe('own')
})
