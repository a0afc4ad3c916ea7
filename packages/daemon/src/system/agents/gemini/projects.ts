import { hash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { type Environment, folderFrom } from '@handshake/core/environment'
import { unlessMissing } from '@handshake/core/errors'
import { isObject, readStateFile } from '@handshake/core/files'
import { createFile, entriesOf } from '../native-files.ts'

const MARKER = '.project_root'

/** `GEMINI_CLI_HOME` stands in for the home, not for the folder within it. */
export function geminiHome(env: Environment): string {
  return folderFrom(env, 'GEMINI_CLI_HOME')
}

export function geminiFolder(env: Environment): string {
  return join(geminiHome(env), '.gemini')
}

/** Under macOS's sandbox (`sandbox-exec`), Gemini may not write to its usual folder, and keeps its sessions here. */
export function sandboxFolder(env: Environment): string {
  return join(geminiHome(env), '.cache', '.gemini')
}

export function projectsFolders(env: Environment): string[] {
  return [geminiFolder(env), sandboxFolder(env)].map((folder) => join(folder, 'tmp'))
}

/** The directory whose sessions a project folder holds. The sessions themselves name only its hash. */
export function directoryOf(projectFolder: string): string | undefined {
  const name = basename(projectFolder)
  // Earlier releases left no marker, and named the folder by the directory's hash.
  const isIt = ([directory, slug]: [string, unknown]): boolean => slug === name || hash('sha256', directory) === name
  return ownerOf(projectFolder) || Object.entries(registryIn(dirname(dirname(projectFolder)))).find(isIt)?.[0]
}

/** Such a folder's directory may become known only after its sessions were saved. */
export function isHashed(path: string): boolean {
  return /\/[\da-f]{64}\/chats\//.test(path)
}

function registryIn(folder: string): Record<string, unknown> {
  const { projects } = readStateFile(join(folder, 'projects.json')) ?? {}
  return isObject(projects) ? projects : {}
}

function ownerOf(projectFolder: string): string | undefined {
  return unlessMissing(() => readFileSync(join(projectFolder, MARKER), 'utf8').trim())
}

/**
 * The folder in which Gemini looks for a directory's sessions, claimed if need be. Gemini adopts a folder by its
 * marker, so its registry, which it edits under a lock, is only read.
 */
export function claimChatsFolder(store: string, cwd: string): string {
  const folder = join(store, 'tmp', slugOf(store, cwd))
  createFile(join(folder, MARKER), [Buffer.from(cwd)])
  return join(folder, 'chats')
}

function slugOf(store: string, cwd: string): string {
  const registry = registryIn(store)
  const roots = [join(store, 'tmp'), join(store, 'history')]
  const isUsable = (slug: string): boolean => roots.every((root) => (ownerOf(join(root, slug)) ?? cwd) === cwd)

  const registered = registry[cwd]
  if (typeof registered === 'string' && /^[a-z\d-]+$/.test(registered) && isUsable(registered)) return registered
  for (const root of roots) {
    const marked = entriesOf(root).find((entry) => entry.isDirectory() && ownerOf(join(root, entry.name)) === cwd)
    if (marked && isUsable(marked.name)) return marked.name
  }

  const words = basename(cwd)
    .toLowerCase()
    .match(/[a-z\d]+/g)
  const name = words?.join('-') ?? 'project'
  const taken = new Set(Object.values(registry))
  for (let count = 0; ; count++) {
    const slug = count === 0 ? name : `${name}-${count}`
    if (!taken.has(slug) && isUsable(slug)) return slug
  }
}
