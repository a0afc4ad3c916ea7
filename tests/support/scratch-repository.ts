import { execFileSync } from 'node:child_process'
import { chmodSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import { put, scratchFolder } from './scratch.ts'

/** A real repository on `main`. With files, they are its first commit. */
export function scratchRepository(files: Record<string, string> = {}, root = scratchFolder(), init: string[] = []) {
  execFileSync('git', ['init', '-q', '-b', 'main', ...init, root])
  const repository = worktreeAt(root)
  if (Object.keys(files).length > 0) repository.commit(files)
  return repository
}

/** The same for a worktree that exists. */
export function worktreeAt(root: string) {
  const git = (...args: string[]) => execFileSync('git', args, { cwd: root, stdio: 'pipe' }).toString().trim()
  const at = (path: string) => join(root, path)
  const write = (path: string, content: string | Uint8Array) => put(at(path), content)
  const commit = (changed: Record<string, string | Uint8Array> = {}) => {
    for (const [path, content] of Object.entries(changed)) write(path, content)
    git('add', '-A')
    git('commit', '-qm', 'Change', '--allow-empty')
  }
  return { root, git, at, write, commit }
}

/** Writes a shell script that can be run, and gives its path. */
export function script(path: string, body: string): string {
  chmodSync(put(path, `#!/bin/sh\n${body}\n`), 0o755)
  return path
}

/** Every path below a folder with its mode and bytes, and with `times` its folders and timestamps too. */
export function listing(folder: string, { times = false } = {}): Record<string, string> {
  const found: Record<string, string> = {}
  const visit = (path: string) => {
    const location = Buffer.concat([Buffer.from(folder), Buffer.from(path, 'latin1')])
    const stats = lstatSync(location, { bigint: true })
    const stamp = `${stats.mode.toString(8)} ${times ? `${stats.mtimeNs} ${stats.ctimeNs}` : ''}`
    if (stats.isSymbolicLink()) found[path] = `link ${readlinkSync(location, 'latin1')}`
    else if (stats.isFile()) found[path] = `${stamp} ${readFileSync(location, 'latin1')}`
    else {
      if (times) found[path] = stamp
      for (const name of readdirSync(location, 'latin1')) if (name !== '.git') visit(`${path}/${name}`)
    }
  }
  visit('')
  return found
}
