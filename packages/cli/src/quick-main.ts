// The commands that must feel instant, bundled without the rest. bin/handshake.js names the same ones.
import { list } from './commands/list.ts'
import { restore } from './commands/restore.ts'
import { search } from './commands/search.ts'
import { status } from './commands/status.ts'
import { statusline } from './commands/statusline.ts'
import { usage } from './commands/usage.ts'
import { run } from './run.ts'

void run([list, restore(), search, status, statusline, usage])
