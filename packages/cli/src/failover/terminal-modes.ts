import { spawnSync } from 'node:child_process'

/** What a full-screen program may have switched on. */
const PLAIN_SCREEN = [
  // Entering the alternate screen first keeps the cursor in place where the program has left it already.
  '\x1b[?1049h\x1b[?1049l',
  // Mouse and focus reports, bracketed paste, batched drawing and colour-scheme reports.
  ...[1000, 1002, 1003, 1006, 1004, 2004, 2026, 2031].map((mode) => `\x1b[?${mode}l`),
  // The two extended keyboard protocols.
  '\x1b[<99u\x1b[>4m',
  // The scrolling region, whose reset moves the cursor.
  '\x1b7\x1b[r\x1b8',
  // Colours, and the cursor's shape and visibility.
  '\x1b[0m\x1b[0 q\x1b[?25h',
  // What it drew below the cursor as it ended.
  '\x1b[J',
].join('')

const stty = (...args: string[]): string =>
  spawnSync('/bin/stty', args, { stdio: ['inherit', 'pipe', 'ignore'], encoding: 'utf8' }).stdout?.trim() ?? ''

/** Gives the way to put the terminal back as it is now. Codex, when it is ended, leaves it raw and on its own screen. */
export function rememberTerminal(): () => void {
  const settings = process.stdin.isTTY ? stty('-g') : ''
  return () => {
    if (settings) stty(settings)
    if (process.stdout.isTTY) process.stdout.write(`${PLAIN_SCREEN}\n`)
  }
}
