import { carryOn } from './carry-on.ts'
import type { Register } from './cli.ts'
import { attach } from './commands/attach.ts'
import { backup } from './commands/backup.ts'
import { checkpoint } from './commands/checkpoint.ts'
import { completion } from './commands/completion.ts'
import { context } from './commands/context.ts'
import { daemon } from './commands/daemon.ts'
import { demo } from './commands/demo.ts'
import { diff } from './commands/diff.ts'
import { doctor } from './commands/doctor.ts'
import { exportSession } from './commands/export.ts'
import { forget } from './commands/forget.ts'
import { handoff } from './commands/handoff.ts'
import { handoffArchive } from './commands/handoff-archive.ts'
import { handoffLs } from './commands/handoff-ls.ts'
import { help } from './commands/help.ts'
import { hook } from './commands/hook.ts'
import { importSession } from './commands/import.ts'
import { journal } from './commands/journal.ts'
import { kill } from './commands/kill.ts'
import { list } from './commands/list.ts'
import { log } from './commands/log.ts'
import { mcp } from './commands/mcp.ts'
import { merge } from './commands/merge.ts'
import { mode } from './commands/mode.ts'
import { newLane } from './commands/new.ts'
import { pull } from './commands/pull.ts'
import { push } from './commands/push.ts'
import { remote } from './commands/remote.ts'
import { type Interactive, restore } from './commands/restore.ts'
import { rewind } from './commands/rewind.ts'
import { run } from './commands/run.ts'
import { search } from './commands/search.ts'
import { send } from './commands/send.ts'
import { serve } from './commands/serve.ts'
import { setup } from './commands/setup.ts'
import { show } from './commands/show.ts'
import { status } from './commands/status.ts'
import { statusline } from './commands/statusline.ts'
import { storage } from './commands/storage.ts'
import { sync } from './commands/sync.ts'
import { template } from './commands/template.ts'
import { archive, pin, rename, unarchive, unpin } from './commands/tidying.ts'
import { ui } from './commands/ui.ts'
import { redo, undo } from './commands/undo.ts'
import { uninstall } from './commands/uninstall.ts'
import { usage } from './commands/usage.ts'

/** Loaded when it is needed, since measuring the width of text takes as long to load as the rest of a command. */
const pick: Interactive['pick'] = async (...given) => (await import('./picker/pick.ts')).pick(...given)

/** Every command, under its heading in `help --all`. */
const groups: Record<string, Register[]> = {
  'Sessions:': [
    run,
    list,
    show,
    ui,
    search,
    restore({ pick, carryOn }),
    handoff,
    handoffLs,
    handoffArchive,
    context,
    rename,
    pin,
    unpin,
    archive,
    unarchive,
    forget,
  ],
  'Checkpoints:': [checkpoint, log, diff, rewind, undo, redo],
  'Several agents:': [status, statusline, usage, journal, newLane, attach, send, merge, kill, mode, template],
  'Other machines:': [exportSession, importSession, remote, push, pull, backup],
  'Installation:': [setup, doctor, storage, uninstall, completion, demo],
  'Daemon:': [sync, daemon, serve, hook, mcp],
  'Help:': [help],
}

export const commands: Register[] = Object.entries(groups).flatMap(([heading, members]): Register[] => [
  (program) => void program.commandsGroup(heading),
  ...members,
])
