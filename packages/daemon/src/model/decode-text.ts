import { isUtf8 } from 'node:buffer'

/** A file's text as any editor may have saved it, with no byte order mark and with `\n` for every line end. */
export function decodeText(bytes: Buffer): string {
  const marked = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)]
  const decoder = new TextDecoder(marked ?? (isUtf8(bytes) ? 'utf-8' : 'windows-1252'))
  // Unless it is streaming, Node 20 reads windows-1252 as Latin-1, which has no curly quotes or dashes.
  return withPlainLineEnds(decoder.decode(bytes, { stream: true }))
}

export function withPlainLineEnds(text: string): string {
  return text.replace(/\r\n?/g, '\n')
}
