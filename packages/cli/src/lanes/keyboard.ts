import type { Tmux } from '@handshake/core/tmux'

/** A key that comes hard on the heels of a paste is taken as part of it. */
export const PASTE_WINDOW = 500

const CONTROL_PICTURES = 0x2400
/** `ESC [200~` and `ESC [201~`, as `send-keys` takes bytes. */
const PASTE_START = '-H 1b 5b 32 30 30 7e'
const PASTE_END = '-H 1b 5b 32 30 31 7e'

/** Text that cannot end a paste or act as a key: its control characters are spelt out, as ␛ is. */
export function asText(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/(?![\n\t])\p{Cc}/gu, (control) => {
    const code = control.charCodeAt(0)
    return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : '\ufffd'
  })
}

/**
 * Tmux brackets a paste only once the program has asked for that. An agent that is still starting has not, and its
 * first dialog would take the text for keys, so `isAgent` brackets it in any case.
 */
export async function paste(tmux: Tmux, pane: string, text: string, isAgent = false): Promise<void> {
  const buffer = `handshake-${process.pid}`
  const pasting = ['paste-buffer', isAgent ? '-dr' : '-dpr', '-b', buffer, '-t', pane]
  const commands = isAgent
    ? [...keysFor(pane, PASTE_START), ';', ...pasting, ';', ...keysFor(pane, PASTE_END)]
    : pasting
  await tmux(['load-buffer', '-b', buffer, '-', ';', ...outOfCopyMode(pane), ...commands], asText(text))
}

/** Presses one of tmux's keys. */
export async function press(tmux: Tmux, pane: string, key: string): Promise<void> {
  await tmux([...outOfCopyMode(pane), ...keysFor(pane, key)])
}

/** For this pane alone, also where the window's panes share their input. */
function keysFor(pane: string, keys: string): string[] {
  const send = `send-keys -t ${pane} ${keys}`
  const alone = `set -p -t ${pane} synchronize-panes off ; ${send} ; set -pu -t ${pane} synchronize-panes`
  return ['if-shell', '-F', '-t', pane, '#{pane_synchronized}', alone, send]
}

/** Copy mode would take the keys, and leave a paste without its brackets. */
function outOfCopyMode(pane: string): string[] {
  return ['if-shell', '-F', '-t', pane, '#{pane_in_mode}', `copy-mode -q -t ${pane}`, ';']
}
