// Splices YAML text, because printing a parsed document would lay the user's whole file out anew.
import { isDeepStrictEqual } from 'node:util'
import { type Document, isCollection, isMap, isNode, isPair, isScalar, parseDocument, stringify } from 'yaml'

export type YamlPath = readonly (string | number)[]

// As Python reads it, where a bare `on` or `no` is a boolean.
const DIALECT = { version: '1.1' } as const

function parse(text: string): Document {
  const document = parseDocument(text, DIALECT)
  const [error] = document.errors
  if (error) throw new SyntaxError(`it is not valid YAML (line ${error.linePos?.[0].line ?? 1})`)
  return document
}

export function valueAt(text: string, path: YamlPath): unknown {
  const document = parse(text)
  const node = document.getIn(path, true)
  return isNode(node) ? node.toJS(document) : undefined
}

/** Sets a value, creating what holds it. A number at the end of the path may be a list's length, to add an item. */
export function put(text: string, path: YamlPath, value: unknown): string {
  const after = spliceIn(text, path, value)
  if (isDeepStrictEqual(valueAt(after, path), value)) return after
  throw new SyntaxError(`"${path.join('.')}" is written in a way that Handshake cannot edit`)
}

function spliceIn(text: string, path: YamlPath, value: unknown): string {
  const document = parse(text)
  const node = document.getIn(path, true)
  const [outer, name = ''] = [path.slice(0, -1), path.at(-1)]
  const holder = document.getIn(outer, true)
  const addLines = (onto: string, at: number, column: number, content: unknown): string => {
    // A file can have both kinds, so the line that is added to decides.
    const newline = (/\r?\n/.exec(onto.slice(at)) ?? /\r?\n/.exec(onto))?.[0] ?? '\n'
    const lines = stringify(content, { ...DIALECT, lineWidth: 0 })
      .trimEnd()
      .split('\n')
    const added = lines.map((line) => newline + ' '.repeat(column) + line).join('')
    return at === 0 ? `${added.trimStart()}${newline}` : onto.slice(0, at) + added + onto.slice(at)
  }

  if (path.length === 0) return addLines(text, lineEnd(text, text.trimEnd().length), 0, value)
  if (isNode(node) && isCollection(holder)) {
    const item = itemIn(holder.items, node)
    if (holder.flow) return text.slice(0, startOf(node)) + JSON.stringify(value) + text.slice(endOf(node))
    const colon = text.indexOf(':', isPair(item) ? endOf(item.key) : 0) + 1
    const rest = text.slice(startOf(node) === endOf(node) ? colon : endOf(node))
    const fitsLine = !isEmpty(node) || isDeepStrictEqual(value, {}) || isDeepStrictEqual(value, [])
    if (fitsLine) return `${text.slice(0, colon)} ${JSON.stringify(value)}${rest}`
    const bare = text.slice(0, colon) + rest
    return addLines(bare, lineEnd(bare, colon), columnOf(text, startOf(holder)) + 2, value)
  }

  const content = typeof name === 'number' ? [value] : { [name]: value }
  if (isEmpty(holder) && !(outer.length === 0 && isCollection(holder))) return spliceIn(text, outer, content)
  if (!isCollection(holder) || isMap(holder) === Array.isArray(content)) {
    throw new SyntaxError(`"${outer.join('.')}" is not a ${Array.isArray(content) ? 'list' : 'mapping'}`)
  }
  if (!holder.flow) return addLines(text, lineEnd(text, endOf(holder)), columnOf(text, startOf(holder)), content)
  const last = holder.items.at(-1)
  const at = last ? endOf(last) : startOf(holder) + 1
  return `${text.slice(0, at)}${last ? ', ' : ''}${JSON.stringify(content).slice(1, -1)}${text.slice(at)}`
}

/** Also takes out what only held the value, unless the `original` file had that too. */
export function remove(text: string, path: YamlPath, original = ''): string {
  const document = parse(text)
  const outer = path.slice(0, -1)
  const holder = document.getIn(outer, true)
  if (!isCollection(holder)) return text
  const items: unknown[] = holder.items
  const item = itemIn(items, document.getIn(path, true))
  const emptied = items.length === 1 && outer.length > 0
  if (emptied && valueAt(original, outer) === undefined) return remove(text, outer, original)

  if (holder.flow) {
    const [previous, next] = [items[items.indexOf(item) - 1], items[items.indexOf(item) + 1]]
    const from = previous ? endOf(previous) : startOf(item)
    return text.slice(0, from) + text.slice(!previous && next ? startOf(next) : endOf(item))
  }
  const from = startOf(item) - columnOf(text, startOf(item))
  const rest = text.slice(0, from) + text.slice(lineEnd(text, endOf(item))).replace(/^\r?\n/, '')
  return emptied && valueAt(original, outer) !== null ? put(rest, outer, isMap(holder) ? {} : []) : rest
}

function itemIn(items: readonly unknown[], node: unknown): unknown {
  return items.find((item) => (isPair(item) ? item.value : item) === node)
}

function isEmpty(node: unknown): boolean {
  return isCollection(node) ? node.items.length === 0 : !node || (isScalar(node) && node.value === null)
}

function startOf(node: unknown): number {
  if (isPair(node)) return startOf(node.key)
  return (isNode(node) && node.range?.[0]) || 0
}

/** A block's own range takes in the comments that follow it, so it ends where its last value does. */
function endOf(node: unknown): number {
  if (isPair(node)) return Math.max(endOf(node.key), endOf(node.value))
  if (isCollection(node) && !node.flow) return endOf(node.items.at(-1))
  return (isNode(node) && node.range?.[1]) || 0
}

function columnOf(text: string, offset: number): number {
  return text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset).replace('\uFEFF', '').length
}

/** Where the line ends that holds the character before an offset. */
function lineEnd(text: string, offset: number): number {
  const from = Math.max(0, offset - 1)
  const found = text.slice(from).search(/\r?\n/)
  const end = found < 0 ? text.length : from + found
  return text[end - 1] === '\r' ? end - 1 : end
}
