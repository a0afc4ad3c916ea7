/** Context that is put before or after real text. */
const CONTEXT_TAG = /^(ide_\w+|system[-_][\w-]+|[\w-]+-hook|local-command-caveat)$/
const OPENING_TAG = /^<([A-Za-z][\w:-]{0,60})(?:\s[^<>]{0,2000})?>/
const CLOSING_TAG = /<\/([\w-]+)>$/

export interface Element {
  name: string
  body: string
  /** With its tags. */
  whole: string
}

export function leadingElement(text: string): Element | undefined {
  const [opening, name] = OPENING_TAG.exec(text) ?? []
  const end = opening ? text.indexOf(`</${name}>`) : -1
  if (!opening || !name || end < 0) return undefined
  return { name, body: text.slice(opening.length, end).trim(), whole: text.slice(0, end + `</${name}>`.length) }
}

/** The elements that a text opens with, and what follows them. */
export function elementsOf(text: string): { elements: Element[]; rest: string } {
  const elements: Element[] = []
  for (let rest = text.trim(); ; ) {
    const element = leadingElement(rest)
    if (!element) return { elements, rest }
    elements.push(element)
    rest = rest.slice(element.whole.length).trimStart()
  }
}

/** Claude Code joins the words of its tags with hyphens. People who mark up a prompt write `<task>` or `<user_story>`. */
export function isWhollyMarkup(text: string): boolean {
  const { elements, rest } = elementsOf(text)
  return rest === '' && elements.every(({ name }) => name.includes('-'))
}

/** Claude Code puts its own context before or after real text, in tags. One in the middle is the author's. */
export function withoutInjections(text: string): string {
  for (let rest = text; ; ) {
    const trimmed = rest.trim()
    const leading = leadingElement(trimmed)
    const trailing = trimmed.endsWith('>') ? (CLOSING_TAG.exec(trimmed.slice(-64))?.[1] ?? '') : ''
    if (leading && CONTEXT_TAG.test(leading.name)) rest = trimmed.slice(leading.whole.length).trimStart()
    else if (CONTEXT_TAG.test(trailing) && rest.includes(`<${trailing}>`))
      rest = rest.slice(0, rest.lastIndexOf(`<${trailing}>`)).trimEnd()
    else return rest
  }
}
