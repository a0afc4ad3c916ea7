import { getNodeValue, type Node } from 'jsonc-parser'
import type { Entries } from './entries.ts'
import { hasComments, nodeAt, parseJson, put, remove } from './json-text.ts'

/** `lenient` allows comments and trailing commas. */
export function jsonEntries(syntax: 'strict' | 'lenient'): Entries {
  const orEmpty = (text: string): string => (text.trim() === '' ? '{}\n' : text)
  return {
    get(text, key) {
      if (syntax === 'strict' && hasComments(text)) throw new SyntaxError('it has comments, which JSON does not allow')
      const node = nodeAt(parseJson(orEmpty(text), syntax === 'lenient'), key)
      return node && getNodeValue(node)
    },
    set(before, key, fields) {
      const text = orEmpty(before)
      const root = parseJson(text)
      if (!nodeAt(root, key)) return put(text, root, key, fields)
      return Object.entries(fields).reduce(
        (rest, [name, value]) => put(rest, parseJson(rest), [...key, name], value),
        text,
      )
    },
    remove(before, key, original) {
      const root = parseJson(before)
      const node = nodeAt(root, outermost(root, key, original?.trim() ? parseJson(original) : undefined))
      const text = node ? remove(before, node) : before
      return original === undefined && text.trim() === '{}' ? undefined : text
    },
  }
}

/** The path of the largest part of the file that is only there for this entry. */
function outermost(root: Node, key: readonly string[], original: Node | undefined): readonly string[] {
  const outer = key.slice(0, -1)
  const holder = nodeAt(root, outer)
  const isOnlyForEntry = outer.length > 0 && holder?.children?.length === 1 && !nodeAt(original, outer)
  return isOnlyForEntry ? outermost(root, outer, original) : key
}
