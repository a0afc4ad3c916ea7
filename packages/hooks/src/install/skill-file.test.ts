import { join, relative } from 'node:path'
import { expect, test } from 'vitest'
import { put, scratchFolder } from '../../../../tests/support/scratch.ts'
import { skillSource } from '../skill.ts'
import { planSkill } from './skill-file.ts'

/** Where the skill goes for two agents, of which b also reads a's folder. */
function placesGiven(files, builtIn = []) {
  const root = scratchFolder()
  for (const [path, text] of Object.entries(files)) put(join(root, path), text)
  const a = { folder: join(root, 'a'), alsoReads: [], commands: [join(root, 'commands')], builtIn }
  const b = { folder: join(root, 'b'), alsoReads: [a.folder, join(root, 'shared')] }
  return [a, b].map((own) => planSkill(own, [a, b]).file).map((file) => file && relative(root, join(file.path, '..')))
}

const RENAMED = ['a/handshake-handoff', 'b/handshake-handoff']

test.for([
  ["Handshake's own copy", { 'a/handoff/SKILL.md': skillSource('handoff') }, ['a/handoff', 'b/handoff']],
  ["a user's skill", { 'a/handoff/SKILL.md': 'mine' }, RENAMED],
  ['a skill that the copy for another agent would shadow', { 'b/handoff/SKILL.md': 'mine' }, RENAMED],
  ['a nested skill named in its front matter', { 'shared/team/x/SKILL.md': '---\nname: "handoff"\n---' }, RENAMED],
  ["one agent's command", { 'commands/handoff.md': 'mine' }, ['a/handshake-handoff', 'b/handoff']],
  [
    'both names taken',
    { 'a/handoff/SKILL.md': 'mine', 'a/handshake-handoff/SKILL.md': 'mine' },
    [undefined, undefined],
  ],
])('the skill takes a free name beside %s', ([, files, expected]) => {
  expect(placesGiven(files)).toEqual(expected)
})

test('the skill gives way to a built-in', () => {
  expect(placesGiven({}, ['handoff'])).toEqual(['a/handshake-handoff', 'b/handoff'])
})
