import { closeSync, fstatSync, openSync, readSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { readStateFile } from '@handshake/core/files'
import { unlessUnreadable } from '@handshake/core/user-file'
import { z } from 'zod'

/** On macOS, a signature of a few megabytes comes last. */
const END_BYTES = 4 * 2 ** 20
const USER_AGENT = /^--user-agent=opencode\/(?:[a-z]+\/)?([1-9]\d*\.\d+\.\d+)/
const USER_AGENT_BYTES = 64

const Package = z.object({
  name: z.string().regex(/^(opencode-(ai$|linux-|darwin-)|@opencode\/cli)/),
  version: z.string().regex(/^[1-9]/),
})

/** The release of the installed program, without the second that starting it takes. A wrapper script does not tell. */
export function releaseOf(executable: string): string | undefined {
  return unlessUnreadable(() => packaged(executable)) ?? unlessUnreadable(() => compiledIn(executable))
}

/** From npm, the program is in the `bin` of a package that names its release. */
function packaged(executable: string): string | undefined {
  return Package.safeParse(readStateFile(join(realpathSync(executable), '../../package.json'))).data?.version
}

/** Bun keeps the options that a program was built with near its end. */
function compiledIn(executable: string): string | undefined {
  const file = openSync(executable, 'r')
  try {
    const { size } = fstatSync(file)
    const end = Buffer.alloc(Math.min(size, END_BYTES))
    readSync(file, end, 0, end.length, size - end.length)
    const at = end.lastIndexOf('--user-agent=opencode/')
    return at < 0 ? undefined : USER_AGENT.exec(end.toString('latin1', at, at + USER_AGENT_BYTES))?.[1]
  } finally {
    closeSync(file)
  }
}
