import { readFileSync, statSync } from 'node:fs'
import { basename, extname, join } from 'node:path'
import { messageOf } from '@handshake/core/errors'
import { namesIn } from '@handshake/core/files'
import { z } from 'zod'
import { Name } from '../../model/config/launch-settings.ts'
import { parseToml } from '../../model/config/toml.ts'
import { decodeText } from '../../model/decode-text.ts'

const MAX_BYTES = 64 * 1024

/** One template or tool profile. A broken file still holds its name, so that nothing else is used in its place. */
export type Definition<T> = { name: string; file: string; text: string } & ({ value: T } | { fault: string })

/** The TOML files of a folder, each of which defines one thing under `[table]`. */
export function readDefinitions<T>(folder: string, table: string, schema: z.ZodType<T>): Definition<T>[] {
  const definitions = namesIn(folder)
    .filter((name) => /^[^.].*\.toml$/i.test(name))
    .sort()
    .map((name) => readDefinition(join(folder, name), table, schema))
  return definitions.map((definition) => {
    const { name, file, text } = definition
    const twin = definitions.find((other) => other.name === name && other !== definition)
    return twin ? { name, file, text, fault: `${table}.name: ${twin.file} is also called "${name}"` } : definition
  })
}

/** What to say of a name that no file has: a file that cannot be parsed may be the one that was meant. */
export function brokenFiles(definitions: readonly Definition<unknown>[]): string {
  return definitions.map((each) => ('fault' in each ? `\n${each.file} is not valid: ${each.fault}` : '')).join('')
}

function readDefinition<T>(file: string, table: string, schema: z.ZodType<T>): Definition<T> {
  const stem = basename(file, extname(file))
  let text: string
  try {
    text = readText(file)
  } catch (error) {
    return { name: stem, file, text: '', fault: messageOf(error) }
  }
  const named = parseToml(text, z.object({ [table]: z.object({ name: Name }) }))
  const name = 'value' in named ? named.value[table]?.name : undefined
  return { name: name ?? stem, file, text, ...parseToml(text, schema) }
}

function readText(file: string): string {
  const stats = statSync(file)
  if (!stats.isFile() || stats.size > MAX_BYTES) throw new Error(`expected a file of ${MAX_BYTES / 1024} KB at most`)
  return decodeText(readFileSync(file))
}
