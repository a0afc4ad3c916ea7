// `handshake hook AGENT [EVENT] [--home DIR]`, without the cost of loading a command-line parser.
import { runHook } from './run.ts'

const [, agent = '', ...rest] = process.argv.slice(2)
const event = rest[0]?.startsWith('-') ? undefined : rest.shift()
const [option = '', value] = rest

void runHook({ agent, event }, option === '--home' ? value : /^--home=(.+)/s.exec(option)?.[1], process.env)
