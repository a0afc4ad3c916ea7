import type { Tmux } from '@handshake/core/tmux'

/** A key that comes hard on the heels of a paste is taken as part of it. */
export const PASTE_WINDOW = 500

const CONTROL_PICTURES = 0x2400

/** Text that cannot end a paste or act as a key: its control characters are spelt out, as ␛ is. */
export function asText(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/(?![\n\t])\p{Cc}/gu, (control) => {
    const code = control.charCodeAt(0)
    return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : '\ufffd'
  })
}

export async function paste(tmux: Tmux, pane: string, text: string): Promise<void> {
  const buffer = `handshake-${process.pid}`
  const load = ['load-buffer', '-b', buffer, '-']
  await tmux([...load, ';', ...outOfCopyMode(pane), 'paste-buffer', '-dpr', '-b', buffer, '-t', pane], asText(text))
}

/** Presses one of tmux's keys in this pane alone, also where the window's panes share their input. */
export async function press(tmux: Tmux, pane: string, key: string): Promise<void> {
  const send = `send-keys -t ${pane} ${key}`
  const alone = `set -p -t ${pane} synchronize-panes off ; ${send} ; set -pu -t ${pane} synchronize-panes`
  await tmux([...outOfCopyMode(pane), 'if-shell', '-F', '-t', pane, '#{pane_synchronized}', alone, send])
}

/** Copy mode would take the keys, and leave a paste without its brackets. */
function outOfCopyMode(pane: string): string[] {
  return ['if-shell', '-F', '-t', pane, '#{pane_in_mode}', `copy-mode -q -t ${pane}`, ';']
}
