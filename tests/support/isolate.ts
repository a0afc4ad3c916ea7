// Runs before every test file. Handshake edits agents' settings and installs login services, so no test may see the
// developer's home, variables, agents or service manager.
import { mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll } from 'vitest'
import { findExecutable } from '../../packages/core/src/environment.ts'
import { enableSqliteUris } from '../../packages/daemon/src/system/agents/sqlite-guest.ts'
import { cleanEnvironment, scratchFolder } from './scratch.ts'

const ALLOWED_PROGRAMS = `sh bash zsh fish env git git-lfs git-upload-pack git-receive-pack tmux chromium less ps rg
  cat chmod cp cut dirname basename echo find grep head id ln ls mkdir mv printf pwd readlink rm sed seq sleep sort tail
  test touch tr true false uname wc which xargs unshare nsenter setpriv mount ip sandbox-exec`.split(/\s+/)

const root = scratchFolder()
const bin = join(root, 'bin')
mkdirSync(bin)
symlinkSync(process.execPath, join(bin, 'node'))
const systemPath = { PATH: `${process.env.PATH}:/usr/sbin:/sbin` }
for (const name of ALLOWED_PROGRAMS) {
  const path = findExecutable(name, systemPath)
  if (path) symlinkSync(path, join(bin, name))
}

for (const name of Object.keys(process.env)) {
  if (!/^(VITEST|TINYPOOL|HANDSHAKE_TEST_|CI$|NODE_ENV$)/.test(name)) delete process.env[name]
}
Object.assign(process.env, { PATH: bin, TMPDIR: root })
Object.assign(process.env, cleanEnvironment(scratchFolder()))
enableSqliteUris()

afterAll(() => {
  // Moved first, since a daemon that a hook started at the last moment may still be writing there.
  renameSync(root, `${root}-ended`)
  rmSync(`${root}-ended`, { recursive: true, force: true, maxRetries: 5 })
})
