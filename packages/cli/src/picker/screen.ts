import type { Key } from 'node:readline'
import { isCancel, TextPrompt } from '@clack/core'
import type { Paint } from '../terminal/terminal.ts'
import { layOut, type Menu, type View } from './layout.ts'

// The alternate screen, without a cursor. Line wrap is off since terminals disagree about the width of some emoji.
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l'
const LEAVE = '\x1b[?7h\x1b[?25h\x1b[?1049l'
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGTSTP'] as const
const MOVES: Record<string, number> = { up: -1, down: 1, 'ctrl-p': -1, 'ctrl-n': 1, pageup: -10, pagedown: 10 }

export interface Screen {
  /** The item that the user picks, or nothing if they cancel. */
  choose<Item>(menu: Menu<Item>, query?: string): Promise<Item | undefined>
  /** Draws the open menu again, after what it shows has changed. */
  refresh(): void
}

/** Takes over the terminal for some questions, and gives it back as it was. */
export async function withScreen<Result>(
  { paint, warning }: { paint: Paint; warning?: string },
  ask: (screen: Screen) => Promise<Result>,
): Promise<Result> {
  const { stdin, stdout } = process
  const ending = new AbortController()
  const end = (): void => ending.abort()
  let refresh: (() => void) | undefined
  // Keys that come in one burst with the Enter that ends a menu are meant for the next.
  const typedAhead: [string | undefined, Key][] = []
  let isAsking = false
  const keepForNextMenu = (character: string | undefined, key: Key): void => {
    if (!isAsking) typedAhead.push([character, key])
  }

  async function choose<Item>(menu: Menu<Item>, query = ''): Promise<Item | undefined> {
    const view: View<Item> = { query, caret: query.length, matches: menu.matching(query), focus: 0, warning }
    if (menu.opensOn) view.focus = Math.max(0, view.matches.findIndex(menu.opensOn))
    const draw = (): string => {
      const lines = layOut(menu, view, { columns: stdout.columns || 80, rows: stdout.rows || 24 }, paint)
      stdout.write(`\x1b[H${lines.map((line) => `\x1b[K${line}`).join('\r\n')}\x1b[J`)
      // Clack's own drawing can follow neither a resize nor a preview that arrives later, so it is given nothing.
      return ''
    }
    refresh = () => {
      rematch(view, menu)
      draw()
    }

    try {
      const prompt = new TextPrompt({
        render: draw,
        initialUserInput: query,
        signal: ending.signal,
        validate: () => (view.matches.length === 0 ? 'Nothing to pick' : undefined),
      })
      prompt.on('key', (_character, key) => {
        const name = nameOf(key)
        if (name === 'ctrl-d') prompt.state = 'cancel'
        else follow(view, menu, prompt, MOVES[name] ?? 0)
      })
      prompt.on('finalize', () => {
        isAsking = false
      })
      const answer = prompt.prompt()
      isAsking = true
      for (const keypress of typedAhead.splice(0)) stdin.emit('keypress', ...keypress)
      return isCancel(await answer) ? undefined : view.matches[view.focus]
    } finally {
      refresh = undefined
    }
  }

  for (const signal of ENDING_SIGNALS) process.on(signal, end)
  for (const listener of [takeLineFeedForEnter, keepForNextMenu]) stdin.prependListener('keypress', listener)
  stdout.write(ENTER)
  try {
    return await ask({ choose, refresh: () => refresh?.() })
  } finally {
    // A failure elsewhere can leave a menu open.
    end()
    stdout.write(LEAVE)
    for (const listener of [takeLineFeedForEnter, keepForNextMenu]) stdin.off('keypress', listener)
    for (const signal of ENDING_SIGNALS) process.off(signal, end)
  }
}

/** An Enter that was typed ahead arrives as a line feed, at which Clack would only clear the query. */
function takeLineFeedForEnter(_character: string | undefined, key: Key): void {
  if (key.name === 'enter') key.name = 'return'
}

function nameOf({ ctrl, name = '' }: Key): string {
  return ctrl ? `ctrl-${name}` : name
}

/** The focus stays on its item, since Enter may be on its way. */
export function rematch<Item>(view: View<Item>, menu: Menu<Item>): void {
  const focused = view.matches[view.focus]
  view.matches = menu.matching(view.query)
  if (focused === undefined) return
  view.focus = Math.max(0, view.matches.map(menu.identify).indexOf(menu.identify(focused)))
}

function follow<Item>(view: View<Item>, menu: Menu<Item>, { userInput, cursor }: TextPrompt, move: number): void {
  if (userInput !== view.query) {
    view.query = userInput
    view.matches = menu.matching(userInput)
    view.focus = 0
  }
  view.caret = cursor
  view.focus = Math.max(0, Math.min(view.focus + move, view.matches.length - 1))
}
