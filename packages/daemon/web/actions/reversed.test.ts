import { expect, test } from 'vitest'
import { filesOf } from '../text/patch.ts'
import { reversed } from './reversed.ts'

const linesOf = (...hunks: string[]) => filesOf(['diff --git a/f b/f', ...hunks].join('\n'))[0].lines
const NO_NEWLINE = '\\ No newline at end of file'

test('a reversed diff is the one that git gives with -R', () => {
  const forward = linesOf('@@ -1,3 +1,2 @@', '-a', '-b', '+c', ' d', '@@ -9 +8,2 @@', '-y', NO_NEWLINE, '+y', '+z')
  const backward = linesOf('@@ -1,2 +1,3 @@', '-c', '+a', '+b', ' d', '@@ -8,2 +9 @@', '-y', '-z', '+y', NO_NEWLINE)
  expect(reversed(forward)).toEqual(backward)
  expect(reversed(backward)).toEqual(forward)
})
