import { readFileSync, statSync } from 'node:fs'
import { HandshakeError, messageOf } from '@handshake/core/errors'
import { parse } from 'smol-toml'
import { z } from 'zod'
import { describeIssues } from '../model/issues.ts'

const Config = z.strictObject({
  snapshots: z
    .strictObject({
      max_file_mb: z.number().positive().max(500).default(10),
    })
    .prefault({}),
})

export type Config = z.infer<typeof Config>

/** Gives the content of config.toml as it is now. It throws while the file is wrong, rather than guess what was meant. */
export function configReader(path: string): () => Config {
  let cached: { stamp: string; config: Config } | undefined
  return () => {
    const stats = statSync(path, { throwIfNoEntry: false })
    const stamp = `${stats?.size}:${stats?.ctimeMs}`
    if (cached?.stamp !== stamp)
      cached = { stamp, config: parseConfig(stats ? readFileSync(path) : Buffer.alloc(0), path) }
    return cached.config
  }
}

function parseConfig(bytes: Buffer, path: string): Config {
  const invalid = (cause: string): HandshakeError =>
    new HandshakeError(
      'CONFIG_INVALID',
      `${path} is not valid: ${cause}`,
      'Correct the file, or remove it to use the defaults.',
    )
  let value: unknown
  try {
    // TextDecoder drops a byte order mark.
    value = parse(new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes))
  } catch (error) {
    throw invalid(messageOf(error).trim())
  }
  const result = Config.safeParse(value)
  if (!result.success) throw invalid(describeIssues(result.error))
  return result.data
}
