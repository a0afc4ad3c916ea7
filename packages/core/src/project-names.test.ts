import { expect, test } from 'vitest'
import { projectNamer } from './project-names.ts'

test.each([
  [
    ['/work/shop', '/work/blog', '/work/shop'],
    ['shop', 'blog', 'shop'],
  ],
  [
    ['/a/src/app', '/b/src/app', '/b/play/app', '/b/myapp'],
    ['a/src/app', 'b/src/app', 'play/app', 'myapp'],
  ],
  [
    ['/app', '/srv/app', '/old/srv/app'],
    ['/app', '/srv/app', 'old/srv/app'],
  ],
  [
    ['/', null],
    ['/', ''],
  ],
])('%j are named %j', (projects, names) => {
  expect(projects.map(projectNamer(projects))).toEqual(names)
})

test('a project that is not among the known ones is still told from them', () => {
  expect(['/play/app', '/play/blog'].map(projectNamer(['/work/app']))).toEqual(['play/app', 'blog'])
})
