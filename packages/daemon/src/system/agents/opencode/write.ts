import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { Host, Writer } from '../agent.ts'
import { createFile } from '../native-files.ts'
import { dataFolder, type Flavour } from './flavour.ts'
import { databases } from './locate.ts'
import { pull } from './pull.ts'
import { reassemble, wentOnInV2 } from './reassemble.ts'
import { outputFolder } from './v1/rows.ts'
import * as v1 from './v1/write.ts'
import { SIDE_FILE } from './v2/messages.ts'
import * as v2 from './v2/write.ts'
import { hasV2 } from './version.ts'

const V2_SIDE_FILE = new RegExp(`^${SIDE_FILE.source}$`)

export const writerOf = (flavour: Flavour): Writer => ({
  write: async (draft, host) => (await installed(flavour, host)).write(flavour, draft, host),

  async refusesOriginal(copy, host) {
    return wentOnInV2(copy) && !(await hasV2(flavour, host))
      ? 'This session went on in OpenCode 2.x, where the installed 1.x cannot follow.'
      : undefined
  },

  async putBack(copies, host) {
    // `refusesOriginal` has asked already.
    const version = copies.some(wentOnInV2) ? v2 : await installed(flavour, host)
    // Importing a session that exists would move it to this directory.
    const missing = copies.filter(({ source }) => !version.has(flavour, host, source.nativeId))
    await version.putBack(flavour, missing.map(reassemble), host)
    for (const copy of missing) {
      for (const { name, content } of copy.files()) createFile(sideFilePath(flavour, host, name), [content])
    }
  },

  // A release reads only its own store: 2.x copies the tables of 1.x just once, and 1.x no longer migrates JSON files.
  async prepare(source, host) {
    if (v2.has(flavour, host, source.nativeId)) return
    const version = await installed(flavour, host)
    const onlyFiles = !databases(flavour, host.env).some(existsSync)
    if (version === v1 && (onlyFiles || v1.has(flavour, host, source.nativeId))) return
    const batches: Buffer[] = []
    for await (const { lines } of pull(source, undefined)) batches.push(lines)
    await version.putBack(flavour, [reassemble({ source, batches: () => batches })], host)
  },
})

async function installed(flavour: Flavour, host: Host): Promise<typeof v1 | typeof v2> {
  return (await hasV2(flavour, host)) ? v2 : v1
}

function sideFilePath(flavour: Flavour, { env }: Host, name: string): string {
  const folder = dataFolder(flavour, env)
  return V2_SIDE_FILE.test(name) ? join(folder, name) : join(outputFolder(folder), basename(name))
}
