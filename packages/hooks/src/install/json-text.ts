// Edits JSON with comments by splicing its text. jsonc-parser's own `modify` reformats neighbouring lines and drops
// the comments beside a removed value.
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode, stripComments } from 'jsonc-parser'

export type JsonPath = readonly (string | number)[]

/** Throws a SyntaxError that names the line. */
export function parseJson(text: string, allowTrailingComma = true): Node {
  const errors: ParseError[] = []
  const root = parseTree(text.replace(/^\uFEFF/, ' '), errors, { allowTrailingComma })
  const [error] = errors
  if (root && !error) return root
  const what = error ? printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&') : 'value expected'
  throw new SyntaxError(`${what.toLowerCase()} on line ${text.slice(0, error?.offset).split('\n').length}`)
}

export function parseJsonValue(text: string): unknown {
  return getNodeValue(parseJson(text))
}

export function hasComments(text: string): boolean {
  return stripComments(text) !== text
}

/** Of a repeated key, the last counts, as it does for JSON.parse. */
export function nodeAt(root: Node | undefined, path: JsonPath): Node | undefined {
  return path.reduce((node, step) => {
    if (typeof step === 'number') return node?.type === 'array' ? node.children?.[step] : undefined
    const properties = node?.type === 'object' ? node.children : undefined
    return properties?.findLast((property) => keyOf(property) === step)?.children?.[1]
  }, root)
}

export function keyOf(property: Node): string {
  return String(property.children?.[0]?.value)
}

/** Adds an item to an array, or with a `key` a property to an object, laid out like what is there. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const close = endOf(container) - 1
  const last = container.children?.at(-1)
  const at = text.slice(0, close).trimEnd().length
  const gap = text.slice(at, close)
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `
  const newLine = (indent: string): string => lineBreak(text) + indent
  const outer = indentAt(text, container.offset)

  const startsLine = last && /\n[ \t]*$/.test(text.slice(container.offset, last.offset))
  const indent = startsLine ? indentAt(text, last.offset) : outer + indentUnit(text)
  const block = newLine(indent) + label + render(text, value, indent)
  if (!last) return splice(text, at, at, gap.includes('\n') ? block : block + newLine(outer))

  const item = startsLine || gap.includes('\n') ? block : ` ${label}${JSON.stringify(value)}`
  if (commaBetween(text, endOf(last), close) !== undefined) return splice(text, at, at, `${item},`)
  return splice(splice(text, at, at, item), endOf(last), endOf(last), ',')
}

export function replace(text: string, node: Node, value: unknown): string {
  const wasBlock = text.slice(node.offset, endOf(node)).includes('\n')
  const rendered = wasBlock ? render(text, value, indentAt(text, node.offset)) : JSON.stringify(value)
  return splice(text, node.offset, endOf(node), rendered)
}

/** Takes out an array's item or an object's property, with its comma and no comment. */
export function remove(text: string, value: Node): string {
  const node = value.parent?.type === 'property' ? value.parent : value
  const container = node.parent
  if (!container?.children) throw new Error('The root of a document cannot be removed.')
  const index = container.children.indexOf(node)
  const [previous, next] = [container.children[index - 1], container.children[index + 1]]

  const commaAfter = commaBetween(text, endOf(node), next?.offset ?? endOf(container))
  const head = text.slice(0, node.offset)
  const tail = (commaAfter === undefined ? text : splice(text, commaAfter, commaAfter + 1, '')).slice(endOf(node))
  const trimmed = head.trimEnd()
  if (!previous && !next && trimmed.length === container.offset + 1 && /^\s*[\]}]/.test(tail)) {
    return trimmed + tail.trimStart()
  }

  // Joining what follows to the line before could put it inside a line comment.
  const joins = /^[ \t]*\r?\n/.test(tail) || !head.slice(trimmed.length).includes('\n')
  const result = (joins ? trimmed : head) + tail
  const commaBefore =
    previous && commaAfter === undefined ? commaBetween(text, endOf(previous), node.offset) : undefined
  return commaBefore === undefined ? result : splice(result, commaBefore, commaBefore + 1, '')
}

function commaBetween(text: string, start: number, end: number): number | undefined {
  const blanked = text.slice(start, end).replace(/\/\/.*|\/\*[\s\S]*?\*\//g, (comment) => ' '.repeat(comment.length))
  return blanked.includes(',') ? start + blanked.indexOf(',') : undefined
}

function render(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', lineBreak(text) + indent)
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? ''
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
}

function lineBreak(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n'
}

function endOf(node: Node): number {
  return node.offset + node.length
}

function splice(text: string, start: number, end: number, insert: string): string {
  return text.slice(0, start) + insert + text.slice(end)
}

/** Sets a value, creating the objects that hold it. */
export function put(text: string, root: Node, key: readonly string[], value: unknown): string {
  const node = nodeAt(root, key)
  if (node) return replace(text, node, value)
  const [outer, name = ''] = [key.slice(0, -1), key.at(-1)]
  const holder = nodeAt(root, outer)
  if (!holder) return put(text, root, outer, { [name]: value })
  if (holder.type === 'object') return append(text, holder, value, name)
  throw new SyntaxError(outer.length > 0 ? `"${outer.join('.')}" is not an object` : 'it does not hold a JSON object')
}
