// `npm start`: saves the history on this machine and lists it, or runs the demo where there is none.
import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'

const bin = fileURLToPath(new URL('../bin/handshake.js', import.meta.url))
const handshake = (args, stdout = 'inherit') =>
  spawnSync(process.execPath, [bin, ...args], { stdio: ['ignore', stdout, 'inherit'] })

// A source that cannot be saved is reported on stderr, and the rest is still worth listing.
const report = handshake(['sync', '--json'], 'pipe').stdout.toString()
if (!report) process.exit(1)

const found = JSON.parse(report).sessions > 0
if (!found) console.log('No agent history was found on this machine, so here is the demo.\n')
process.exitCode = handshake([found ? 'list' : 'demo']).status ?? 1

// Without --install-links, npm only links to this folder, and the command and its hooks break when it moves.
console.log(`
No agent settings were changed. To install the command, then its hooks:

  npm install -g --install-links .
  handshake setup`)
