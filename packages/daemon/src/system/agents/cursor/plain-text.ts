const SPEAKER = /^(user|assistant|A):[ \t]*$/m
const MARKED = /^(?=\[(?:Thinking|Tool call|Tool result)\])/m

/** The oldest layout, as the lines that a newer Cursor would write. */
export function linesOfText(text: string): unknown[] {
  const [opening = '', ...pieces] = text.split(SPEAKER)
  const turns: { role: string; body: string }[] = []
  for (let at = 0; at < pieces.length; at += 2) {
    const [speaker, body = ''] = [pieces[at], pieces[at + 1]]
    const last = turns.at(-1)
    // A prompt or a reply may hold such a line too.
    const isQuoted =
      last?.role === 'user'
        ? last.body.includes('<user_query>') && !last.body.includes('</user_query>')
        : speaker === 'user' && !body.trimStart().startsWith('<') && text.includes('<user_query>')
    if (last && isQuoted) last.body += `${speaker}:${body}`
    else turns.push({ role: speaker === 'user' ? 'user' : 'assistant', body })
  }
  return [
    ...(opening.trim() ? [{ type: '(plain text)', text: opening }] : []),
    ...turns.map(({ role, body }) => ({
      role,
      message: { content: role === 'user' ? body.trim() : body.split(MARKED).flatMap(blocksOf) },
    })),
  ]
}

function blocksOf(piece: string): object[] {
  const [, mark, heading = '', rest = ''] = /^\[(Thinking|Tool call|Tool result)\] *(.*)([\s\S]*)/.exec(piece) ?? []
  if (mark === 'Thinking') return [{ type: 'thinking', thinking: heading.trim() }, ...said(rest)]
  if (mark !== 'Tool call') return said(mark ? rest : piece)
  const fields = rest.split(/^ {2}(\w+): ?/m).slice(1)
  const input = fields.flatMap((name, at) => (at % 2 === 0 ? [[name, fields[at + 1]?.trimEnd()]] : []))
  return [{ type: 'tool_use', name: heading.trim(), input: Object.fromEntries(input) }]
}

function said(text: string): object[] {
  return text.trim() ? [{ type: 'text', text: text.trim() }] : []
}
