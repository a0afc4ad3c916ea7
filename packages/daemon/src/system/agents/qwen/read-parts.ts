import { z } from 'zod'
import type { Part, ToolResult } from '../../../model/message.ts'
import { attachmentsIn, type ContentPart, imagesIn, outputOf, textsBeforeFiles } from '../gemini-parts.ts'
import { toolResult, unlessBlank } from '../parts.ts'
import { actionOf } from './actions.ts'

const INJECTED = /^\s*<(system-reminder|qwen:[\w-]+)>.*?<\/\1>\s*/s
const MID_TURN = '\n[User message received during tool execution]: '
export const SKILL = /^Base directory for this skill: .*\/([^/\n]+)\n.*\n\n/
const SKILL_ARGUMENTS = /<skill-args>(.*)<\/skill-args>\s*$/s
const SHELL_OPENING = /^Command: .*?\nDirectory: [^\n]*\nOutput: /s
const SHELL_FAILURE = /\n(?:Exit Code|Signal): (?!0\b|\(none\))\S+(?:\n(?:Signal|Process Group PGID): .*)*$/
const SHELL_FILLER = /\n(?:Error: \(none\)|Exit Code: 0|Signal: \(none\)|Process Group PGID: \S+)(?=(?:\n.*){0,3}$)/g
const SAVED_OUTPUT = /output (?:has been )?saved to: .*\/tmp\/([\da-f]{64}\/(?:tool-results\/)?[\w-]+\.\w+)$/m
const NOTICE_LENGTH = 2000

/** A tool that the model had to search for, as those of MCP servers are, is called through `tool_call`. */
const Bridged = z.object({ name: z.string(), arguments: z.unknown().optional() })

/** What a person said in a `user` record. A skill or a command is stored as its whole text, for which `command` stands. */
export function promptParts(parts: readonly ContentPart[], command: string | undefined): Part[] {
  const texts = textsBeforeFiles(parts).map((text) => text.replace(MID_TURN, '').replace(INJECTED, ''))
  const typed = command ?? texts.map(skillCommand).find(Boolean)
  return [...(typed ? [typed] : texts).flatMap((text) => unlessBlank('text', text)), ...attachmentsIn(parts)]
}

function skillCommand(text: string): string | undefined {
  const name = SKILL.exec(text)?.[1]
  return name && `/${name} ${SKILL_ARGUMENTS.exec(text)?.[1] ?? ''}`.trim()
}

export function replyParts(parts: readonly ContentPart[], key: string): Part[] {
  return parts.flatMap(({ text = '', thought, functionCall: call }, index): Part[] => {
    if (!call) return thought ? unlessBlank('reasoning', text) : unlessBlank('text', text)
    const bridged = call.name === 'tool_call' ? Bridged.safeParse(call.args).data : undefined
    const [name, input] = [bridged?.name ?? call.name, (bridged ? bridged.arguments : call.args) ?? {}]
    return [{ type: 'tool_call', id: call.id ?? `${key}_${index}`, name, input, action: actionOf(name, input) }]
  })
}

export function resultsIn(parts: readonly ContentPart[], status: string | undefined): ToolResult[] {
  const responses = parts.flatMap(({ functionResponse }) => functionResponse ?? [])
  return responses.map((own) => {
    const text = outputOf(own)
    const isShell = own.name === 'run_shell_command'
    return toolResult(own.id ?? '', isShell ? withoutFrame(text) : text, {
      isError: status === 'error' || own.response.error !== undefined || (isShell && SHELL_FAILURE.test(text)),
      declined: status === 'cancelled' && text.includes('User did not allow'),
      images: imagesIn([...own.parts, ...(responses.length > 1 ? [] : parts)]),
      file: SAVED_OUTPUT.exec(text.slice(0, NOTICE_LENGTH))?.[1],
    })
  })
}

function withoutFrame(text: string): string {
  return SHELL_OPENING.test(text) ? text.replace(SHELL_OPENING, '').replace(SHELL_FILLER, '') : text
}
