import type { Fields } from './addition.ts'

/** Edits the object at a key path in one file format, and no other byte. A SyntaxError refuses the file. */
export interface Entries {
  get(text: string, key: readonly string[]): unknown
  /** Creates the object if need be. Its other fields stay. */
  set(text: string, key: readonly string[], fields: Fields): string
  /** Like `Editor.remove`. */
  remove(text: string, key: readonly string[], original: string | undefined): string | undefined
}
