import { type Environment, findExecutable } from './environment.ts'
import { runProgram } from './program.ts'

const TIMEOUT = 5000
const APPLESCRIPT = ['on run {heading, body}', 'display notification body with title heading', 'end run']

/** Raises a desktop notification, where there is a desktop. Nothing depends on it, so a failure is passed over. */
export async function notify(env: Environment, heading: string, body: string): Promise<void> {
  if (env.HANDSHAKE_NOTIFY === '0') return
  const [name = '', ...args] =
    process.platform === 'darwin'
      ? ['osascript', ...APPLESCRIPT.flatMap((line) => ['-e', line]), '--', heading, body]
      : ['notify-send', '--app-name=Handshake', '--', heading, withoutMarkup(body)]
  const program = findExecutable(name, env)
  if (program) await runProgram([program, ...args], { env, timeout: TIMEOUT })
}

/** notify-send reads backslash escapes in a body, and the desktop reads tags. */
function withoutMarkup(text: string): string {
  return text.replaceAll('\\', '\\\\').replaceAll('&', '&amp;').replaceAll('<', '&lt;')
}
