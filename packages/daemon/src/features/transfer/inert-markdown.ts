import { Lexer, type Token, walkTokens } from 'marked'

/** What starts a tag, an entity, an image, a link's definition, or a link to anything but a web page or a file. */
const LIVE = /(?<!\\)(\\*)(<|&(?=#?\w{1,32};)|!(?=\[)|\](?=:|\((?!(?:https?:\/\/)?[\w./#?=%~+-]{1,500}\))))/g
// Control characters were removed, so these two are free to number places.
const [OPEN, CLOSE] = ['\x01', '\x02']
const PLACE = new RegExp(`${OPEN}(\\d+)${CLOSE}`, 'g')

/** Markdown, free of control characters, as text that hides and loads nothing. Code stays as it is, and ends with it. */
export function inertMarkdown(markdown: string): string {
  if (markdown.search(LIVE) < 0 && !/^ {0,3}(?:```|~~~)/m.test(markdown)) return markdown
  const place = (at: number): string => `${OPEN}${at}${CLOSE}`
  const numbered = markdown.replace(LIVE, (_all, _slashes, _character, at: number) => place(at))
  const tokens = Lexer.lex(`${withoutTabs(numbered)}\n\n${place(markdown.length)}`)
  const inCode = placesInCode(tokens)
  const isSure = !hasDoubtfulTable(tokens)
  const inert = markdown.replace(LIVE, (all, slashes: string, character: string, at: number) =>
    isSure && inCode.has(at) ? all : slashes + slashes + (character === '<' ? '&lt;' : `&#${character.charCodeAt(0)};`),
  )
  const openFence = inCode.has(markdown.length) && tokens.at(-1)?.raw.match(/`{3,}|~{3,}/)?.[0]
  return openFence ? `${inert}\n${openFence}\n` : inert
}

function placesInCode(tokens: Token[]): Set<number> {
  const places = new Set<number>()
  walkTokens(tokens, (token) => {
    if (token.type !== 'code' && token.type !== 'codespan') return
    for (const [, at] of String(token.text).matchAll(PLACE)) places.add(Number(at))
  })
  return places
}

/** Renderers differ on whether a fence's first line, or a line without `|`, heads a table, and so on what is code. */
function hasDoubtfulTable(tokens: Token[]): boolean {
  let found = false
  walkTokens(tokens, ({ type, raw }) => {
    if (type === 'code') found ||= /^.*\|.*\n[ |:]*-[ |:-]*(?:\n|$)/.test(raw)
    if (type === 'table') found ||= /^[^|\n]*\n/.test(raw)
  })
  return found
}

/** After `> `, a tab is two columns in CommonMark, but starts a code block in marked. */
function withoutTabs(markdown: string): string {
  return markdown.replace(/([^\t\n]*)(\t|\n|$)/g, (all, before: string, end: string) =>
    end === '\t' ? before + ' '.repeat(4 - (before.length % 4)) : all,
  )
}
