import { glance } from '@handshake/core/user-file'
import { parseJsonValue } from '@handshake/hooks/install/json-text'
import { valueAt } from '@handshake/hooks/install/yaml-text'
import { parse as parseToml, TomlError } from 'smol-toml'
import type { z } from 'zod'

/** Some fields of an agent's JSON, TOML or YAML file. One that is missing, damaged or of another shape counts as empty. */
export function settingsIn<T>(path: string, shape: z.ZodType<T>): T {
  try {
    return shape.safeParse(parse(path, glance(path))).data ?? shape.parse({})
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof TomlError) return shape.parse({})
    throw error
  }
}

function parse(path: string, text: string): unknown {
  if (path.endsWith('.toml')) return parseToml(text, { integersAsBigInt: 'asNeeded' })
  return path.endsWith('.yaml') ? valueAt(text, []) : parseJsonValue(text)
}

/** A setting as the last of some layers that has it gives it. */
export function lastSet<Layer, T>(layers: readonly Layer[], pick: (layer: Layer) => T | undefined): T | undefined {
  return layers.map(pick).findLast((value) => value !== undefined && value !== '')
}
