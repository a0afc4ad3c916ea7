import type { Rule } from './hints.ts'
import { type Line, linesOf, spanIn } from './lines.ts'
import { isPlaceholder, looksGenerated, mixesLettersAndDigits } from './shapes.ts'
import type { Span } from './span.ts'

const IS_SECRET =
  /kind\\?"?: ?\\?["']?Secret(?:List)?\b|type\\?"?: ?\\?"?(?:Opaque|kubernetes\.io\/)|stringData"?:|patch secret /
const OTHER_KIND = /^(?:- )?kind: ["']?(?!Secret)\w/
const BLOCK = /^(?:- )?(?:data|stringData):$/
const ENTRY = /^["']?[\w.-]+["']?: +(?:"(.*)"|'(.*)'|(\S+(?: +[^\s#]\S*)*))/
const JSON_BLOCK = /(?:"(?:data|stringData)\\?": ?|^(?:data|stringData): )\{/gm
const JSON_ENTRY = /[\w.-]\\?"?: ?(?:\\"([^"\\\n]*)\\"|"((?:[^"\\\n]|\\.)*)")|\}/g

export const MANIFESTS: Rule = {
  hints: ['Secret', 'patch secret', 'Opaque', 'kubernetes.io/', 'Data:', 'Data"'],
  spansIn: (text) => (IS_SECRET.test(text) ? manifestSpans(text) : []),
}

/** The values of a Kubernetes Secret, whatever their names. */
export function manifestSpans(text: string): Span[] {
  const values = [...inYaml(linesOf(text)), ...inJson(text)]
  return values.flatMap((span) => {
    const value = text.slice(span.start, span.end)
    if (isPlaceholder(value) || value.length < 4) return []
    // A Secret also holds hosts and user names, which stay where they are repeated.
    const repeats = [value, decoded(value)].filter((each) => looksGenerated(each) || mixesLettersAndDigits(each))
    return { ...span, repeats }
  })
}

function inYaml(lines: Line[]): Span[] {
  const spans: Span[] = []
  let held: Span[] = []
  let isOther = false
  let depth: number | undefined
  let top = Number.POSITIVE_INFINITY
  const endObject = (): void => {
    if (!isOther) for (const span of held) spans.push(span)
    held = []
    isOther = false
    top = Number.POSITIVE_INFINITY
  }
  for (const line of lines) {
    if (!line.text || line.text.startsWith('#')) continue
    if (depth !== undefined && line.indent > depth) {
      const entry = ENTRY.exec(line.text)
      const value = entry ? (entry[1] ?? entry[2] ?? entry[3]) : line.text.endsWith(':') ? '' : line.text
      if (value) held.push(spanIn(line, value))
      continue
    }
    depth = undefined
    const indent = line.indent + (line.text.startsWith('- ') ? 2 : 0)
    if (line.text === '---' || (/^(?:- )?apiVersion:/.test(line.text) && indent <= top && Number.isFinite(top)))
      endObject()
    if (BLOCK.test(line.text)) depth = indent
    if (/^(?:- )?kind:/.test(line.text) && indent <= top && !line.text.endsWith('List')) {
      isOther = OTHER_KIND.test(line.text)
      top = indent
    }
  }
  endObject()
  return spans
}

function inJson(text: string): Span[] {
  const spans: Span[] = []
  const entries = new RegExp(JSON_ENTRY)
  for (const { 0: opening, index } of text.matchAll(JSON_BLOCK)) {
    if (index < entries.lastIndex) continue
    entries.lastIndex = index + opening.length
    let entry = entries.exec(text)
    for (; entry && entry[0] !== '}'; entry = entries.exec(text)) {
      const value = entry[1] ?? entry[2] ?? ''
      spans.push(spanIn({ text: entry[0], start: entry.index, indent: 0 }, value))
    }
    if (!entry) break
  }
  return spans
}

function decoded(base64: string): string {
  const plain = /^[A-Za-z\d+/]+=*$/.test(base64) ? Buffer.from(base64, 'base64').toString('latin1').trimEnd() : ''
  return /^[!-~]+$/.test(plain) ? plain : ''
}
