import { dirname, join } from 'node:path'
import { z } from 'zod'
import { optionalFlag, optionalText } from '../lenient.ts'
import { settingsIn } from '../settings-file.ts'

/** The type of the record in which `pull` gives a session's name, which no event holds. */
export const NAMED = 'handshake.named'

export const Naming = z.object({ name: optionalText, user_named: optionalFlag })
export type Naming = z.infer<typeof Naming>

export function workspaceFile(transcript: string): string {
  return join(dirname(transcript), 'workspace.yaml')
}

export function namingOf(transcript: string): Naming {
  return settingsIn(workspaceFile(transcript), Naming)
}
