import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratchFolder } from '../../../../tests/support/scratch.ts'
import { createExclusion } from './exclusion.ts'

const covers = (entry: string, directory: string, HOME = '/home/dev [1]') =>
  createExclusion(() => [entry], { HOME }).covers(directory.replace('~', HOME))

test.for([
  ['~/clients/*', ['~/clients/acme', '~/clients/.hidden/src/deep'], ['~/clients', '~/clients-old/acme']],
  ['~/clients/*/', ['~/clients/acme'], ['~/clients']],
  ['~/clients/**', ['~/clients/acme/src'], ['~/work']],
  ['~/*/secret-?', ['~/work/secret-1/src'], ['~/secret-1', '~/work/secret-12', '~/a/b/secret-1']],
  ['**/private', ['/private', '~/a/b/private/src'], ['~/privateer']],
  ['/srv/{acme,initech}-*', ['/srv/acme-web', '/srv/initech-api/src'], ['/srv/hooli-web']],
  ['~/old (copy)/* (2)', ['~/old (copy)/app (2)'], ['~/old copy/app (2)', '~/old (copy)/app 2']],
  ['~/!*', ['~/!inbox'], ['~/app']],
  ['~/[old] work', ['~/[old] work/app'], ['~/work']],
  ['~/Zoe\u0308*', ['~/Zo\u00eb’s'], ['~/Zoo']],
])('%s covers what it names, with all below, and nothing else', ([entry, covered, free]) => {
  expect([...covered, ...free].filter((directory) => covers(entry, directory))).toEqual(covered)
})

test('a pattern below a symlink covers the real folders too', () => {
  const home = scratchFolder()
  mkdirSync(join(home, 'disk/acme'), { recursive: true })
  symlinkSync('disk', join(home, 'clients'))
  expect(covers('~/clients/*', '~/disk/acme', home)).toBe(true)
  expect(covers('~/disk/*', '~/clients/acme', home)).toBe(true)
})
