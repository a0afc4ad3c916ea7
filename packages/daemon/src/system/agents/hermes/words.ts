// Hermes wraps what a person typed, and writes rows of its own in the user's role.
import { type Message, only } from '../../../model/message.ts'
import type { MessageRow } from './schema.ts'

/** Every other `display_kind` marks a row that Hermes wrote. */
const TYPED_KINDS = [undefined, '', 'steer', 'skill_invocation']

const SKILL_BANNER = /^\[[A-Z]+: The user (?:has invoked|launched this CLI session with) the "\/?([^"]+)"[^\n]*\]/
const SKILL_INSTRUCTION = 'The user has provided the following instruction alongside the skill invocation: '
const BUNDLE_INSTRUCTION = /\nUser instruction: (.*?)(?:\n\n\[Loaded as part of the |$)/s
const STEER = /\n{0,2}\[OUT-OF-BAND USER MESSAGE[^\]\n]*\]\n(.*?)\n\[\/OUT-OF-BAND USER MESSAGE\]/gs
const STEERED_OUTPUT = /\n\n\[OUT-OF-BAND USER MESSAGE[^\]\n]*\]\n/
const REPORT = /^\[(?:[A-Z]+: (?:\d+ )?[Bb]ackground (?:process|subagent)|ASYNC )/
/** A bracketed note, up to the paragraph that follows it. */
const NOTE = /^(?:\[(?:IMPORTANT|SYSTEM|System|\w+ note): .*?\](?:\n\n\s*|$)|\[Note: [^\n]*\]\n\n)+/s
const NUDGE =
  /^(?:\[Continuing toward your standing goal|You've reached the maximum number of tool-calling iterations|Continue from the compressed conversation context|You just executed tool calls but returned an empty response)/
const APPENDED = /\n\n(?:--- (?:Attached Context|Context Warnings) ---\n|\[Runtime note: |<memory-context>).*$/s

/** What the person typed in a row of the user's, which may be nothing. */
export function typedIn(text: string, { display_kind: kind }: Pick<MessageRow, 'display_kind'> = {}): string {
  if (!TYPED_KINDS.includes(kind) || REPORT.test(text) || NUDGE.test(text)) return ''
  const skill = SKILL_BANNER.exec(text)?.[1] ?? SKILL_BANNER.exec(text.replace(NOTE, ''))?.[1]
  const words = skill ? instructionIn(text) : text.replace(STEER, '\n\n$1').replace(/^\n\n/, '')
  return words.replace(NOTE, '').replace(APPENDED, '') || (skill ? `/${skill}` : '')
}

/** A skill's text may quote the words that introduce the instruction, which comes last. */
function instructionIn(text: string): string {
  const start = text.lastIndexOf(SKILL_INSTRUCTION)
  return start < 0 ? (BUNDLE_INSTRUCTION.exec(text)?.[1] ?? '') : text.slice(start + SKILL_INSTRUCTION.length)
}

/** News from a background command or a subagent. */
export function reportIn(text: string): Message | undefined {
  return REPORT.test(text) ? only('system', { type: 'notice', kind: 'finished', text }) : undefined
}

/** Earlier releases add what was typed during a call to the end of its output. */
export function splitSteering(text: string): { output: string; steering?: Message } {
  const start = text.endsWith('[/OUT-OF-BAND USER MESSAGE]') ? text.search(STEERED_OUTPUT) : -1
  if (start < 0) return { output: text }
  return { output: text.slice(0, start), steering: only('user', { type: 'text', text: typedIn(text.slice(start)) }) }
}

/** Hermes may title a session by the start of its first row. */
export function isScaffoldingTitle(title: string): boolean {
  return /^\[(?:IMPORTANT|SYSTEM|System)\b/.test(title)
}
