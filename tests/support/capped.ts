import { createHash } from 'node:crypto'
import { createReadStream, readFileSync } from 'node:fs'
import { pipeline } from 'node:stream/promises'
import { sandbox } from './sandbox.ts'

export const MB = 2 ** 20
const HEAP_MB = 256

/** A sandbox whose daemon and commands die if their heap outgrows a quarter of a gigabyte. It needs /proc. */
export function cappedSandbox() {
  const box = sandbox()
  box.env.NODE_OPTIONS = `--max-old-space-size=${HEAP_MB}`
  for (const agent of ['claude', 'codex']) box.program(agent)
  let pid: number
  return {
    ...box,
    async start() {
      ;({ pid } = await box.json(['daemon', 'start']))
    },
    /** The most memory that the daemon has held, buffers included. Throws if it has died, even if another has started. */
    peakMb: () => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024,
  }
}

export async function checksumOf(path: string) {
  const hash = createHash('sha1')
  await pipeline(createReadStream(path, { highWaterMark: MB }), hash)
  return hash.digest('hex')
}
