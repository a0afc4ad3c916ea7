import { realpathSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { unlessUnreadable } from '@handshake/core/user-file'
import { entriesOf } from '../native-files.ts'

/** Links may form a cycle. */
const MAX_FOLDERS = 100

/** The directory for which Cursor named a project's folder, if exactly one that exists fits the name. */
export function directoryOf(slug: string): string | undefined {
  const pending = [{ folder: '/', rest: wordsOf(slug) }]
  const found = new Set<string>()
  for (const { folder, rest } of pending) {
    if (pending.length > MAX_FOLDERS) return undefined
    if (rest === '') found.add(realpathSync(folder))
    for (const entry of entriesOf(folder)) {
      const [words, path] = [wordsOf(entry.name), join(folder, entry.name)]
      if (rest.startsWith(words) && unlessUnreadable(() => statSync(path).isDirectory()))
        pending.push({ folder: path, rest: rest.slice(words.length) })
    }
  }
  return found.size === 1 ? [...found][0] : undefined
}

/** Each with a dash after it. Reports differ on whether a run of other characters gives one dash or several. */
function wordsOf(name: string): string {
  return (name.match(/[a-z\d]+/gi) ?? []).map((word) => `${word}-`).join('')
}
