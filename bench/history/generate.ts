import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { z } from 'zod'
import { toLines } from '../../packages/daemon/src/system/agents/records.ts'
import { put } from '../../tests/support/scratch.ts'
import { claudeCodeTranscript } from './claude-code.ts'
import { codexTranscript } from './codex.ts'
import { seeded, times } from './random.ts'
import { createText, type Text } from './text.ts'
import { inventTurn, type Setting, type Transcript } from './turn.ts'

const HERE = fileURLToPath(new URL('.', import.meta.url))
const CACHE = join(HERE, '../../.cache/bench')
const SESSIONS = 2000
const CODEX_SHARE = 0.2
const MEDIAN_BYTES = 88_000
const SPREAD = 1.4
const PROJECTS = times(40, (index) => `/home/dev/project-${index}`)
const NEWEST = Date.UTC(2025, 5, 1)
const HOUR = 3_600_000

const SessionFile = z.object({
  id: z.string(),
  cwd: z.string(),
  path: z.string(),
  bytes: z.number(),
  tokens: z.number(),
})
const Manifest = z.object({ small: SessionFile, large: SessionFile, others: z.array(SessionFile) })
export type SessionFile = z.infer<typeof SessionFile>

export interface History {
  /** How many times the usual number of sessions it has. */
  scale: number
  /** Laid out as a home folder. */
  folder: string
  /** The two newest sessions, both Claude Code's: 50 KB and 50 MB at every scale. */
  small: SessionFile
  large: SessionFile
  files: SessionFile[]
  bytes: number
}

/** The same history on every machine. It is generated again only when the scale or the code in this folder changes. */
export function cachedHistory(scale: number): History {
  const hash = createHash('sha256')
  for (const name of readdirSync(HERE).sort()) hash.update(readFileSync(join(HERE, name)))
  const folder = join(CACHE, `scale-${scale}`)
  const manifest = join(folder, `${hash.digest('hex')}.json`)
  if (!existsSync(manifest)) {
    console.error('Generating the history…')
    rmSync(folder, { recursive: true, force: true })
    put(manifest, JSON.stringify(generate(folder, scale)))
  }
  const { small, large, others } = Manifest.parse(JSON.parse(readFileSync(manifest, 'utf8')))
  const files = [small, large, ...others]
  return { scale, folder, small, large, files, bytes: files.reduce((sum, { bytes }) => sum + bytes, 0) }
}

function generate(folder: string, scale: number): z.infer<typeof Manifest> {
  const text = createText()
  const random = seeded(1)
  return {
    small: writeSession(folder, text, 0, claudeCodeTranscript, 50_000),
    large: writeSession(folder, text, 1, claudeCodeTranscript, 50_000_000),
    others: times(Math.round(SESSIONS * scale), (index) => {
      const format = random.next() < CODEX_SHARE ? codexTranscript : claudeCodeTranscript
      return writeSession(folder, text, index + 2, format, random.skewed(MEDIAN_BYTES, SPREAD))
    }),
  }
}

function writeSession(
  folder: string,
  text: Text,
  age: number,
  format: (setting: Setting) => Transcript,
  size: number,
): SessionFile {
  const random = seeded(age + 2)
  const [cwd, id] = [random.common(PROJECTS), random.uuid()]
  // A record is about 2 KB and takes about a second, so the session ends near its place in the history.
  let time = NEWEST - age * 4 * HOUR - size / 2
  function clock(): string {
    time += random.between(1, 2000)
    return new Date(time).toISOString()
  }
  const { path, header, records, spent } = format({ random, id, cwd, clock })

  const pieces = [toLines(header)]
  for (let written = 0; written < size; written += pieces.at(-1)?.length ?? 0) {
    pieces.push(toLines(records(inventTurn(random, text))))
  }
  const content = Buffer.concat(pieces)
  utimesSync(put(join(folder, path), content), new Date(time), new Date(time))
  return { id, cwd, path, bytes: content.length, tokens: spent() }
}
