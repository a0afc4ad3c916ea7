// Plays any agent for `handshake run`. It notes its start in ~/started, and then runs each script that is put in
// ~/orders/<pid>, so that a test decides when it fires a hook, starts a tool or exits.
const fs = require('node:fs')
const { basename, join } = require('node:path')

const { HOME, HANDSHAKE } = process.env
const [program, ...args] = process.argv.slice(2)
const name = basename(program)
const orders = join(HOME, 'orders', String(process.pid))

const run = require('node:child_process')
const hook = (input) => run.execFileSync(process.execPath, [HANDSHAKE, 'hook', name], { input })

// A restore asks Codex a question this way, and does without the answer.
if (args[0] === 'app-server') process.exit(0)

fs.mkdirSync(join(HOME, 'orders'), { recursive: true })
fs.appendFileSync(join(HOME, 'started'), `${JSON.stringify({ name, args, pid: process.pid, time: Date.now() })}\n`)
setInterval(() => {
  if (!fs.existsSync(orders)) return
  const script = fs.readFileSync(orders, 'utf8')
  new Function('hook', 'run', 'fs', script)(hook, run, fs)
  fs.rmSync(orders)
}, 20)
