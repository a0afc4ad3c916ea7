import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { unlessMissing } from './errors.ts'

/** Writes a file so that a reader sees all of it or none, creating its folders. */
export function writeAtomically(path: string, content: string | Uint8Array, mode = 0o600): void {
  const draft = join(dirname(path), `.${basename(path)}.${process.pid}.tmp`)
  mkdirSync(dirname(path), { recursive: true })
  try {
    writeFileSync(draft, content, { mode })
    renameSync(draft, path)
  } catch (error) {
    rmSync(draft, { force: true })
    throw error
  }
}

/** The object in one of Handshake's own state files, or nothing when it is missing or damaged. */
export function readStateFile(path: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = unlessMissing(() => JSON.parse(readFileSync(path, 'utf8')))
    return isObject(value) ? value : undefined
  } catch (error) {
    if (error instanceof SyntaxError) return undefined
    throw error
  }
}

/** The names in a folder, or none when it is missing. */
export function namesIn(folder: string): string[] {
  return unlessMissing(() => readdirSync(folder)) ?? []
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}
