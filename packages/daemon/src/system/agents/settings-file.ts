import { glance } from '@handshake/core/user-file'
import { parseJsonValue } from '@handshake/hooks/install/json-text'
import { parse as parseToml, TomlError } from 'smol-toml'
import type { z } from 'zod'

/** Some fields of an agent's JSON or TOML file. One that is missing, damaged or of another shape counts as empty. */
export function settingsIn<T>(path: string, shape: z.ZodType<T>): T {
  try {
    const text = glance(path)
    const value = path.endsWith('.toml') ? parseToml(text, { integersAsBigInt: 'asNeeded' }) : parseJsonValue(text)
    return shape.safeParse(value).data ?? shape.parse({})
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof TomlError) return shape.parse({})
    throw error
  }
}
