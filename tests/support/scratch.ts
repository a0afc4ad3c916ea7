import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'

/** A new empty folder. isolate.ts removes it when the test file ends. */
export function scratchFolder(): string {
  return realpathSync(mkdtempSync(join(tmpdir(), 't-')))
}

/** Writes a file, with its folders, and gives its path. */
export function put(path: string, content: string | Uint8Array): string {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content)
  return path
}

/** The only variables that anything under test is given. PATH holds Node and the system's programs, and no agent. */
export function cleanEnvironment(home: string): Record<string, string> {
  return {
    HOME: home,
    PATH: process.env.PATH ?? '',
    TMPDIR: tmpdir(),
    LANG: 'C.UTF-8',
    // Port 0 is any free port, so that tests never meet a real daemon.
    HANDSHAKE_ADDR: '127.0.0.1:0',
    HANDSHAKE_NOTIFY: '0',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_AUTHOR_NAME: 'Dev',
    GIT_AUTHOR_EMAIL: 'dev@example.com',
    GIT_COMMITTER_NAME: 'Dev',
    GIT_COMMITTER_EMAIL: 'dev@example.com',
  }
}
