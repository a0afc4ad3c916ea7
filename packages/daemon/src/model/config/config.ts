import { readFileSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { HandshakeError, unlessMissing } from '@handshake/core/errors'
import { followLinks } from '@handshake/core/user-file'
import { z } from 'zod'
import { decodeText } from '../decode-text.ts'
import { defaultThresholds } from '../urgency.ts'
import { FailoverSettings } from './failover-settings.ts'
import { ModeSettings, ServerSettings } from './launch-settings.ts'
import { parseToml } from './toml.ts'

const A_SAVE = 500

const Directory = z
  .string()
  .regex(/^(\/|~\/|~$|\*\*\/)/, 'expected a directory that starts with / or ~/, or a pattern such as **/private')

export const Config = z.strictObject({
  capture: z.strictObject({ exclude: z.array(Directory).default([]) }).prefault({}),
  status: z
    .strictObject({
      blocked_minutes: z.number().min(0).default(defaultThresholds.blocked_minutes),
      stale_minutes: z.number().min(0).default(defaultThresholds.stale_minutes),
    })
    .prefault({}),
  hints: z.strictObject({ enabled: z.boolean().default(true) }).prefault({}),
  context: z.strictObject({ default_role: z.string().trim().min(1).max(64).default('default') }).prefault({}),
  remote: z.strictObject({ every_minutes: z.int().min(0).default(0), redact: z.boolean().default(true) }).prefault({}),
  restore: z.strictObject({ max_tokens: z.int().min(500).default(100_000) }).prefault({}),
  failover: FailoverSettings,
  notifications: z.strictObject({ enabled: z.boolean().default(true) }).prefault({}),
  modes: ModeSettings,
  mcp: ServerSettings,
  snapshots: z
    .strictObject({
      max_file_mb: z.number().positive().max(500).default(10),
      max_total_gb: z.number().positive().max(1e6).default(5),
      keep_all_days: z.number().min(1).default(7),
      keep_daily_days: z.number().min(0).default(90),
    })
    .prefault({}),
})

export type Config = z.infer<typeof Config>

export interface LiveConfig {
  /** The content of config.toml as it is now. It throws while the file is wrong, rather than guess what was meant. */
  current(): Config
  /** For saving, which goes on while commands report the mistake. */
  lastValid(): Config
}

/** Throws if the file is wrong from the start, since what it excludes is then unknown. */
export function liveConfig(path: string): LiveConfig {
  const read = (): Buffer => unlessMissing(() => readFileSync(path)) ?? Buffer.alloc(0)
  let valid = parseConfig(read(), path)
  let validStamp: string | undefined

  function current(): Config {
    const stats = statSync(path, { throwIfNoEntry: false })
    const stamp = `${stats?.size}:${stats?.ctimeMs}`
    if (stamp === validStamp) return valid
    const bytes = read()
    if (bytes.length === 0 && isBeingSaved(path)) return valid
    valid = parseConfig(bytes, path)
    validStamp = stamp
    return valid
  }

  return {
    current,
    lastValid() {
      try {
        return current()
      } catch {
        return valid
      }
    },
  }
}

/** An editor empties the file, or moves it away, for a moment as it saves. Nothing would be excluded meanwhile. */
function isBeingSaved(path: string): boolean {
  const stats = unlessMissing(() => statSync(path)) ?? unlessMissing(() => statSync(dirname(followLinks(path))))
  return stats !== undefined && Math.abs(Date.now() - stats.ctimeMs) < A_SAVE
}

function parseConfig(bytes: Buffer, path: string): Config {
  const parsed = parseToml(decodeText(bytes), Config)
  if ('value' in parsed) return parsed.value
  throw new HandshakeError(
    'CONFIG_INVALID',
    `${path} is not valid: ${parsed.fault}`,
    'Correct the file, or remove it to use the defaults.',
  )
}
