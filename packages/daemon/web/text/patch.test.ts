import { expect, test } from 'vitest'
import { formatPatch } from '../../src/history/drift/patch.ts'
import { filesOf, linesOfEdit } from './patch.ts'

const side = (text) => ({ mode: 0o100644, bytes: Buffer.from(text) })
const patchOf = (path, before, after) => formatPatch({ path, before: side(before), after: side(after) }, '0'.repeat(40))

test.each(['src/a.ts', 'a b/c d.txt', 'naïve "name".txt', '100% 日本\\x\t.md', 'caf\udce9'])(
  'the path %s is read back from a patch',
  (path) => {
    expect(filesOf(patchOf(path, 'a\n', 'b\n')).map((file) => file.path)).toEqual([path])
  },
)

test('content that looks like a header stays in its file, with its line numbers', () => {
  const files = filesOf(patchOf('a', '-- a/x\n', 'diff --git a/x b/x\n') + patchOf('b', '\0', '\0\0'))
  expect(files.map(({ lines }) => lines.slice(1))).toEqual([
    [
      { kind: 'removed', text: '-- a/x', before: 1 },
      { kind: 'added', text: 'diff --git a/x b/x', after: 1 },
    ],
    [],
  ])
})

test('an edit that appends a line leaves the one before it unchanged', () => {
  expect(linesOfEdit('a', 'a\nb').map(({ kind }) => kind)).toEqual(['same', 'added'])
})
