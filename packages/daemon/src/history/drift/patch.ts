import { isUtf8 } from 'node:buffer'
import { deflateSync } from 'node:zlib'
import { LINK_MODE } from '../../system/git/modes.ts'
import { blobIdOf } from '../../system/git/objects.ts'
import { type Hunk, isBinary, replacingHunk } from './lines.ts'
import { headerOf, quoted } from './patch-names.ts'

const BASE_85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~'
/** The letters that give the number of bytes on a line of a binary patch, from 1 up. */
const LINE_LENGTHS = BASE_85.slice(10, 62)
const EMPTY = Buffer.alloc(0)

export interface PatchedFile {
  path: string
  /** Its earlier path, if it was renamed. */
  from?: string
  before?: { mode: number; bytes: Buffer }
  after?: { mode: number; bytes: Buffer }
  /** Without them, the whole text is replaced. */
  hunks?: Hunk[]
}

/** One file's part of a patch for `git apply`, in a repository whose ids look like `sampleId`. */
export function formatPatch({ path, from = path, before, after, hunks }: PatchedFile, sampleId: string): string {
  if (before && after && (before.mode === LINK_MODE) !== (after.mode === LINK_MODE)) {
    return formatPatch({ path, before }, sampleId) + formatPatch({ path, after }, sampleId)
  }
  const [oldName, newName] = [quoted(`a/${from}`), quoted(`b/${path}`)]
  const renaming = from === path ? [] : [`rename from ${quoted(from)}`, `rename to ${quoted(path)}`]
  const header = [headerOf(path, from), ...modeLines(before?.mode, after?.mode), ...renaming]
  const [oldBytes, newBytes] = [before?.bytes ?? EMPTY, after?.bytes ?? EMPTY]
  if (oldBytes.equals(newBytes)) return joined(header)

  // Text in another encoding would not survive JSON, so it travels as binary.
  if ([oldBytes, newBytes].some((bytes) => isBinary(bytes) || !isUtf8(bytes))) {
    const ids = [before, after].map((side) => (side ? blobIdOf(side.bytes, sampleId) : '0'.repeat(sampleId.length)))
    return joined([...header, `index ${ids.join('..')}`, 'GIT binary patch', literal(newBytes), literal(oldBytes)])
  }
  return joined([
    ...header,
    `--- ${before ? oldName : '/dev/null'}`,
    `+++ ${after ? newName : '/dev/null'}`,
    ...(hunks ?? [replacingHunk(oldBytes.toString(), newBytes.toString())]).map(formatHunk),
  ])
}

function joined(lines: readonly string[]): string {
  return `${lines.join('\n')}\n`
}

function modeLines(before: number | undefined, after: number | undefined): string[] {
  const [oldMode, newMode] = [before?.toString(8), after?.toString(8)]
  if (!oldMode) return [`new file mode ${newMode}`]
  if (!newMode) return [`deleted file mode ${oldMode}`]
  return oldMode === newMode ? [] : [`old mode ${oldMode}`, `new mode ${newMode}`]
}

function formatHunk({ oldStart, oldLines, newStart, newLines, lines }: Hunk): string {
  // An empty range is named after the line before it.
  const range = (start: number, length: number): string => `${length === 0 ? start - 1 : start},${length}`
  return `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n${lines.join('\n')}`
}

function literal(bytes: Buffer): string {
  const deflated = deflateSync(bytes)
  const lines = [`literal ${bytes.length}`]
  for (let start = 0; start < deflated.length; start += LINE_LENGTHS.length) {
    const chunk = deflated.subarray(start, start + LINE_LENGTHS.length)
    lines.push(LINE_LENGTHS.charAt(chunk.length - 1) + base85(chunk))
  }
  return joined(lines)
}

function base85(bytes: Buffer): string {
  const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4)
  let text = ''
  for (let start = 0; start < padded.length; start += 4) {
    const word = padded.readUInt32BE(start)
    for (let place = 85 ** 4; place >= 1; place /= 85) text += BASE_85.charAt(Math.floor(word / place) % 85)
  }
  return text
}
