// `handshake hook AGENT [--home DIR]`. An agent shows, or even obeys, a hook's errors and exit code, so this is the one
// place where every failure is dropped: the watcher and the sweep save whatever a lost hook would have.
import { runHook } from './run.ts'

const leave = (): never => process.exit(0)
process.on('uncaughtException', leave)

const [, agent = '', ...options] = process.argv.slice(2)
const home = options[0] === '--home' ? options[1] : undefined

runHook(agent, home ? { ...process.env, HANDSHAKE_HOME: home } : process.env).then(leave, leave)
