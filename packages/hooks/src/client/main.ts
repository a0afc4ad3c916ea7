// `handshake hook AGENT [--home DIR]`, without the cost of loading a command-line parser.
import { runHook } from './run.ts'

const [, agent = '', option = '', value] = process.argv.slice(2)

void runHook(agent, option === '--home' ? value : /^--home=(.+)/s.exec(option)?.[1], process.env)
