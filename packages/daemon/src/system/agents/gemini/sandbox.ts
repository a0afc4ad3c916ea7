import { appendFileSync, existsSync, readFileSync, statSync, utimesSync } from 'node:fs'
import { basename, join, sep } from 'node:path'
import { unlessMissing } from '@handshake/core/errors'
import type { Host } from '../agent.ts'
import { createFile } from '../native-files.ts'
import { claimChatsFolder, geminiFolder, sandboxFolder } from './projects.ts'

/**
 * With macOS's sandbox, `gemini --resume` looks a session up twice: in the usual folder, and once it has entered the
 * sandbox, in that one's. So where the sandbox has been used, a session that is to be resumed must be in both.
 */
export function shareWithSandbox(path: string, { env, cwd, warn }: Host): void {
  const [usual, sandbox] = [geminiFolder(env), sandboxFolder(env)]
  if (!existsSync(sandbox)) return
  const twin = join(claimChatsFolder(path.startsWith(sandbox + sep) ? usual : sandbox, cwd), basename(path))
  const [log, older] = [readFileSync(path), unlessMissing(() => readFileSync(twin))]
  if (!older) createFile(twin, [log])
  else if (log.subarray(0, older.length).equals(older)) appendFileSync(twin, log.subarray(older.length))
  else {
    warn(`${twin} went on separately from ${path}, and is left as it is.`)
    return
  }
  // Or the copy would pass for newer, and be read all over again.
  const time = Math.floor(statSync(path).mtimeMs / 1000)
  utimesSync(twin, time, time)
}
