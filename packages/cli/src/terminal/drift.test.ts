import { expect, test } from 'vitest'
import { renderDrift, renderPatch } from './drift.ts'

const paint = (_style: string, text: string) => text

test('names from the repository cannot drive the terminal, and long lists are cut', () => {
  const file = { path: 'a\x1b[2J\nb', change: 'modified', added: 2, removed: 1 } as const
  const drift = {
    branch: { from: 'main', to: null },
    head: { from: 'a'.repeat(40), to: 'b'.repeat(40) },
    commits: [{ id: 'b'.repeat(40), subject: 'Fix\x1b]0;title\x07' }],
    commitCount: 1,
    droppedCount: 0,
    changed: [file, file, file],
    unknown: [],
  }
  expect(renderDrift({ paint }, drift, 1)).toEqual([
    'The branch changed from main to a detached HEAD.',
    '1 commit:',
    '  bbbbbbb  Fix',
    '3 files changed:',
    '  modified  a b  +2 -1',
    '  and 2 more',
  ])
})

test('a patch on a terminal has no escape sequences and no encoded bytes', () => {
  const patch = '+\x1b[31mred\r\nGIT binary patch\nliteral 1\nIcmZPo000310RR91\n\nliteral 0\nHcmV?d00001\n\n+after\n'
  expect(renderPatch(paint, patch)).toBe('+red\nBinary files differ\n+after')
})

test('a patch on a terminal has a rename in place of its deletion and its addition', () => {
  const patch = ['diff --git a/new b/new\n+a\n', 'diff --git "a/o d" "b/o d"\n-a\n', 'diff --git a/z b/z\n+z\n'].join(
    '',
  )
  const changed = [{ path: 'new', renamed: { from: 'o d', patch: 'rename to new\n' } }]
  expect(renderPatch(paint, patch, changed)).toBe('rename to new\ndiff --git a/z b/z\n+z')
})
