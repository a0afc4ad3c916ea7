import { pathBytes } from '../../model/snapshot.ts'

/** The line that opens a file's part of a patch. */
export function headerOf(path: string, from = path): string {
  return `diff --git ${quoted(`a/${from}`)} ${quoted(`b/${path}`)}`
}

export function quoted(name: string): string {
  if (/^[!#-[\]-~]+$/.test(name)) return name
  const octal = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`
  const bytes = pathBytes(name).toString('latin1')
  return `"${bytes.replace(/[^ -~]|["\\]/g, octal)}"`
}
