import { z } from 'zod'
import { tagged } from '../tagged.ts'
import { textIn } from './read-parts.ts'
import type { ChainRecord } from './schema.ts'

/** Commands that steer Claude Code itself, for when they leave no output to tell them by. */
const LOCAL_COMMANDS =
  /^\/(add-dir|agents|branch|clear|compact|config|context|copy|cost|doctor|effort|exit|export|extra-usage|fast|help|hooks|ide|login|logout|mcp|memory|model|permissions|plugin|quit|rate-limit-options|rename|resume|rewind|skills|stats|status|tasks|theme|upgrade|usage|usage-credits|vim)(\s|$)/
/** Claude Code runs these itself too, but their arguments are a request. */
const REQUESTING_COMMANDS = /^\/(goal|plan) (?!(clear|stop|off|reset|none|cancel|open)$)/

/** The last record, if it is the caveat that comes before a local command, or a command that may yet prove local. */
export const Commands = z.object({ caveat: z.string().optional(), doubtful: z.string().optional() })

export function isLocalCommand(line: string): boolean {
  return LOCAL_COMMANDS.test(line)
}

export function isRequestingCommand(line: string): boolean {
  return REQUESTING_COMMANDS.test(line)
}

/** The command line that a record's markup stands for. */
export function commandIn(text: string): string | undefined {
  const name = text.startsWith('<command-') && tagged(text, 'command-name')
  return name ? `${name} ${tagged(text, 'command-args') ?? ''}`.trim() : undefined
}

/** A command is local if the caveat comes before it. One that output of its own follows is `retracted` then. */
export function judgeCommand(
  state: z.infer<typeof Commands>,
  { type, uuid, parentUuid, isMeta, message, content = '' }: ChainRecord,
): { isLocal: boolean; retracted?: string } {
  const text = type === 'user' ? textIn(message?.content) : content
  // A skill's record opens with its message instead.
  const command = type === 'user' && !isMeta && text.startsWith('<command-name>') ? commandIn(text) : undefined
  const mayBeLocal = command !== undefined && !isRequestingCommand(command) && !isLocalCommand(command)
  const { caveat, doubtful } = state
  const isLocal = mayBeLocal && caveat !== undefined && caveat === parentUuid
  state.doubtful = mayBeLocal && !isLocal ? uuid : undefined
  state.caveat = text.startsWith('<local-command-caveat>') ? uuid : undefined
  return {
    isLocal,
    retracted: text.startsWith('<local-command-stdout>') && doubtful === parentUuid ? doubtful : undefined,
  }
}
