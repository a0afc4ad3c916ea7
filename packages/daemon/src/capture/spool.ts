import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf } from '@handshake/core/errors'
import { namesIn, readStateFile } from '@handshake/core/files'
import { z } from 'zod'

const Spooled = z.object({ agent: z.string(), time: z.number(), payload: z.unknown() })

/** Hands over the hooks that fired while no daemon answered, oldest first. Each is removed once it is handled. */
export function drainSpool(folder: string, handle: (hook: z.infer<typeof Spooled>) => void): void {
  const names = namesIn(folder)
  for (const name of names.filter((each) => each.endsWith('.json')).sort()) {
    const hook = Spooled.safeParse(readable(join(folder, name)))
    if (hook.success) handle(hook.data)
    rmSync(join(folder, name), { force: true })
  }
}

/** An agent that is run with sudo spools files that only root may read. Its transcript says nearly as much. */
function readable(path: string): unknown {
  try {
    return readStateFile(path)
  } catch (error) {
    if (codeOf(error) !== 'EACCES') throw error
    return undefined
  }
}
