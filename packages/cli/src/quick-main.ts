// The commands that must feel instant, bundled without the rest. bin/handshake.js names the same ones.
import type { Register } from './cli.ts'
import { list } from './commands/list.ts'
import { mcp } from './commands/mcp.ts'
import { restore } from './commands/restore.ts'
import { search } from './commands/search.ts'
import { status } from './commands/status.ts'
import { statusline } from './commands/statusline.ts'
import { usage } from './commands/usage.ts'
import { run } from './run.ts'

const commands: Record<string, Register> = { list, ls: list, mcp, search, status, statusline, usage }

// Everything has been written by now, and Node would spend milliseconds on freeing memory.
process.once('beforeExit', () => process.exit())

void run([commands[process.argv[2] ?? ''] ?? restore()])
