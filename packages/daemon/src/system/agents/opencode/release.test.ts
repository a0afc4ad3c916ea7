import { join } from 'node:path'
import { expect, test } from 'vitest'
import { put, scratchFolder } from '../../../../../../tests/support/scratch.ts'
import { releaseOf } from './release.ts'

test.each([
  ['\0--user-agent=opencode/1.19.5 --use-system-ca --\0', '1.19.5'],
  ['\0--user-agent=opencode/latest/2.2.5/cli --use-system-ca --\0', '2.2.5'],
  ['\0--user-agent=opencode/0.0.0-dev-202601010000\0', undefined],
  ['#!/bin/sh\nexec mise exec -- opencode "$@"\n', undefined],
])('a program that ends in %j is release %s', (end, release) => {
  expect(releaseOf(put(join(scratchFolder(), 'bin/opencode'), '\0'.repeat(5_000_000) + end))).toBe(release)
})

test('a program that is gone has no release', () => {
  expect(releaseOf(join(scratchFolder(), 'opencode'))).toBeUndefined()
})
