import { sizeWords } from '@handshake/core/size'
import type { Content, Difference, FileChange, FromTo } from './file-change.ts'

const MODES: Record<string, string> = { '100644': 'not executable', '100755': 'executable' }

/** A change as a person reads it. */
export interface ShownChange extends Omit<FileChange, 'change' | 'renamed'> {
  change: FileChange['change'] | 'renamed'
  /** A renamed file's earlier path, and its own patch. */
  from?: string
  patch?: string
}

/** The changed files, with the two rows of each rename as one. */
export function shownChanges(changed: readonly FileChange[]): ShownChange[] {
  const sources = new Set(changed.map(({ renamed }) => renamed?.from))
  return changed
    .filter(({ path }) => !sources.has(path))
    .map((file) => (file.renamed ? { path: file.path, change: 'renamed', ...file.renamed } : file))
}

export function nameOfChange({ from, path }: ShownChange): string {
  return from === undefined ? path : `${from} → ${path}`
}

/** What there is to say of a change besides its lines, in a few words each. They may hold a link's target. */
export function notesOn({ content, mode, cut }: Difference & Pick<FileChange, 'cut'>): string[] {
  const permissions = mode && mode.from in MODES && mode.to in MODES
  return [
    content && contentNote(content, mode !== undefined),
    permissions && `mode ${mode.from} → ${mode.to}, now ${MODES[mode.to]}`,
    cut && 'left out of the patch, which was full',
  ].filter((note) => typeof note === 'string')
}

function contentNote(content: Content, retyped: boolean): string {
  const otherType = retyped ? 'a file' : undefined
  switch (content.kind) {
    case 'empty':
      return 'empty file'
    case 'uncounted':
      return 'too many changes to count'
    case 'binary':
      return labelled('binary file', content, sizeWords)
    case 'encoded':
      return labelled('text that is not UTF-8', content, sizeWords)
    case 'large':
      return labelled('too large to show', content, sizeWords)
    case 'lfs':
      return labelled('stored in Git LFS', content, sizeWords)
    case 'line-endings':
      return labelled('line endings only', content, String)
    case 'symlink':
      return labelled('symbolic link', content, (target) => `to ${target}`, otherType)
    case 'submodule':
      return labelled('submodule', content, (commit) => `at ${commit.slice(0, 7)}`, otherType)
  }
}

function labelled<Value>(
  label: string,
  { from, to }: FromTo<Value>,
  words: (value: Value) => string,
  otherwise?: string,
): string {
  const sides = (from === to ? [to] : [from, to]).flatMap((side) => (side === null ? (otherwise ?? []) : words(side)))
  return sides.length > 0 ? `${label}, ${sides.join(' → ')}` : label
}
