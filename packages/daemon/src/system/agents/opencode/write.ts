import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { Host, Writer } from '../agent.ts'
import { createFile } from '../native-files.ts'
import { databases, dataFolder } from './locate.ts'
import { pull } from './pull.ts'
import { reassemble, wentOnInV2 } from './reassemble.ts'
import { outputFolder } from './v1/rows.ts'
import * as v1 from './v1/write.ts'
import { SIDE_FILE } from './v2/messages.ts'
import * as v2 from './v2/write.ts'
import { hasV2 } from './version.ts'

const V2_SIDE_FILE = new RegExp(`^${SIDE_FILE.source}$`)

export const writer: Writer = {
  write: async (draft, host) => (await installed(host)).write(draft, host),

  async refusesOriginal(copy, host) {
    return wentOnInV2(copy) && !(await hasV2(host))
      ? 'This session went on in OpenCode 2.x, where the installed 1.x cannot follow.'
      : undefined
  },

  async putBack(copies, host) {
    // `refusesOriginal` has asked already.
    const version = copies.some(wentOnInV2) ? v2 : await installed(host)
    // Importing a session that exists would move it to this directory.
    const missing = copies.filter(({ source }) => !version.has(host, source.nativeId))
    await version.putBack(missing.map(reassemble), host)
    for (const copy of missing) {
      for (const { name, content } of copy.files()) createFile(sideFilePath(host, name), [content])
    }
  },

  // A release reads only its own store: 2.x copies the tables of 1.x just once, and 1.x no longer migrates JSON files.
  async prepare(source, host) {
    if (v2.has(host, source.nativeId)) return
    const version = await installed(host)
    const onlyFiles = !databases(host.env).some(existsSync)
    if (version === v1 && (onlyFiles || v1.has(host, source.nativeId))) return
    const batches: Buffer[] = []
    for await (const { lines } of pull(source, undefined)) batches.push(lines)
    await version.putBack([reassemble({ source, batches: () => batches })], host)
  },
}

async function installed(host: Host): Promise<typeof v1 | typeof v2> {
  return (await hasV2(host)) ? v2 : v1
}

function sideFilePath({ env }: Host, name: string): string {
  const folder = dataFolder(env)
  return V2_SIDE_FILE.test(name) ? join(folder, name) : join(outputFolder(folder), basename(name))
}
