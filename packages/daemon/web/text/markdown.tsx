import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked'
import { type ComponentChildren, h, type JSX } from 'preact'
import { useContext, useMemo } from 'preact/hooks'
import { isEmbeddedRaster, linkTarget } from './addresses.ts'
import { Code } from './code.tsx'
import { Marked, Sought } from './marks.tsx'
import { findMatches } from './matches.ts'

/** Text longer than this is a paste, and lexing it would hold up the page. */
const MAX_LEXED = 60_000
/** Elements are rendered by recursion. */
const MAX_DEPTH = 50
/** The page has its own h1 and h2. */
const HEADING_OFFSET = 2
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: '\u00a0' }

/** Markdown as elements. No string is ever parsed as HTML, so HTML in the text stays text. */
export function Markdown({ text }: { text: string }): JSX.Element {
  const content = useMemo(() => render(text), [text])
  return (
    <div class="markdown">
      <Marked>{content}</Marked>
    </div>
  )
}

function render(text: string): ComponentChildren {
  if (text.length > MAX_LEXED) return <Code text={text} />
  try {
    const tokens = new Lexer({ gfm: true, breaks: true }).lex(text)
    return fits(tokens, MAX_DEPTH) ? elements(tokens) : <Code text={text} />
  } catch (error) {
    // Thousands of nested quotes or lists overflow the lexer's stack.
    console.warn('Showing Markdown as plain text.', error)
    return <Code text={text} />
  }
}

function fits(tokens: Token[], depth: number): boolean {
  return depth > 0 && tokens.filter(isBuiltIn).every((token) => fits(childrenOf(token), depth - 1))
}

function childrenOf(token: MarkedToken): Token[] {
  if (token.type === 'list') return token.items
  if (token.type === 'table') return [token.header, ...token.rows].flat().flatMap(({ tokens }) => tokens)
  return ('tokens' in token && token.tokens) || []
}

function elements(tokens: Token[]): ComponentChildren {
  return tokens.filter(isBuiltIn).map(element)
}

/** The lexer's type allows for the tokens of extensions, and none is in use. */
function isBuiltIn(_token: Token): _token is MarkedToken {
  return true
}

function element(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case 'space':
      return null
    case 'def':
      return <IfSought text={token.raw} />
    case 'paragraph':
      return <p>{elements(token.tokens)}</p>
    case 'heading':
      return h(`h${Math.min(token.depth + HEADING_OFFSET, 6)}`, null, elements(token.tokens))
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return h(token.type, null, elements(token.tokens))
    case 'br':
    case 'hr':
      return h(token.type, null)
    case 'code':
      return <Code text={token.text} language={token.lang?.split(/\s/)[0]} />
    case 'codespan':
      return <code>{token.text}</code>
    case 'list':
      return token.ordered ? (
        <ol start={Number(token.start)}>{elements(token.items)}</ol>
      ) : (
        <ul>{elements(token.items)}</ul>
      )
    case 'list_item':
      return <li>{elements(token.tokens)}</li>
    case 'checkbox':
      return <input type="checkbox" checked={token.checked} disabled aria-label="Done" />
    case 'table':
      return table(token)
    case 'link':
      return [
        link(token.href, elements(token.tokens)),
        token.raw.startsWith('[') && <IfSought text={targetOf(token)} />,
      ]
    case 'image':
      if (isEmbeddedRaster(token.href)) return <img src={token.href} alt={token.text} />
      return [link(token.href, `Image: ${token.text || token.href}`), token.text && <IfSought text={targetOf(token)} />]
    case 'html':
      return token.block ? <p class="verbatim">{token.raw.trimEnd()}</p> : token.raw
    case 'escape':
      return token.text
    case 'text':
      return token.tokens
        ? elements(token.tokens)
        : token.text.replace(/&([a-z]{2,4});/g, (all, name) => ENTITIES[name] ?? all)
  }
}

function targetOf({ href, title }: Tokens.Link | Tokens.Image): string {
  return title ? `${href} ${title}` : href
}

/** What Markdown hides is searched all the same, so it is shown when it holds a match. */
function IfSought({ text }: { text: string }): JSX.Element | null {
  if (findMatches(text, useContext(Sought)).length === 0) return null
  return (
    <span class="muted">
      <Marked>{` (${text.trim()})`}</Marked>
    </span>
  )
}

function link(address: string, content: ComponentChildren): JSX.Element {
  const href = linkTarget(address)
  if (!href) return <span title={address}>{content}</span>
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {content}
    </a>
  )
}

function table({ header, rows }: Tokens.Table): JSX.Element {
  const row = (cells: Tokens.TableCell[]): JSX.Element => (
    <tr>{cells.map((cell) => h(cell.header ? 'th' : 'td', { 'data-align': cell.align }, elements(cell.tokens)))}</tr>
  )
  return (
    <table>
      <thead>{row(header)}</thead>
      <tbody>{rows.map(row)}</tbody>
    </table>
  )
}
