import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { HandshakeError, messageOf } from '@handshake/core/errors'
import type { AnsweredCall, History, Step } from '../../../model/history.ts'
import { fenced, paragraphs } from '../../../model/markdown.ts'
import { oneLine } from '../../../model/text.ts'
import type { Writer } from '../agent.ts'
import { createFile } from '../native-files.ts'
import { toLines } from '../records.ts'
import { withTemporaryFolder } from '../temporary-folder.ts'

/** Tells Handshake's own copies from those of a real Claude Code session. */
export const IMPORT_FILE = 'session.jsonl'

export const writer: Writer = {
  async askObstacle(host) {
    const lacking = 'This Hermes has no working `sessions import`'
    try {
      return (await host.run(['sessions', 'import', '--help'])).includes('--from') ? undefined : `${lacking}.`
    } catch (error) {
      return `${lacking} (${oneLine(messageOf(error), 200)}).`
    }
  },

  write: ({ history }, host) =>
    withTemporaryFolder(async (folder) => {
      const file = join(folder, IMPORT_FILE)
      createFile(file, [toLines(importRecords(history, host.cwd, Date.now()))])
      const printed = await host.run(['sessions', 'import', '--from', 'claude', file])
      // A refusal is printed like a success, so the exit status is not relied on.
      const [, nativeId] = /Imported .* session as (\S+)/.exec(printed) ?? []
      if (nativeId) return nativeId
      throw new HandshakeError(
        'AGENT_FAILED',
        `Hermes did not import the session: ${oneLine(printed, 200)}`,
        'Update Hermes.',
      )
    }),
}

/** The least of a Claude Code transcript that the import reads. Times differ, or Hermes shows equal turns as one. */
function importRecords(history: History, cwd: string, now: number): unknown[] {
  const sessionId = randomUUID()
  return history.map((step, index) => ({
    type: step.role,
    cwd,
    sessionId,
    timestamp: new Date(now - history.length + index).toISOString(),
    message: { role: step.role, content: asText(step) },
  }))
}

/** The import keeps only a call's name and drops its result, so both are spelled out. */
function asText(step: Step): string {
  if (step.role === 'assistant') return paragraphs(step.text, ...step.calls.map(describeCall))
  const text = paragraphs(...step.parts.map((part) => (part.type === 'text' ? part.text : '[image]')))
  // It takes a prompt that opens with certain tags for injected context, and drops it.
  return /^\s*</.test(text) ? `(prompt)\n${text}` : text
}

function describeCall({ name, input, action, output, isError }: AnsweredCall): string {
  const given = action?.kind === 'shell' ? action.command : JSON.stringify(input)
  return [`[ran tool: ${name}]`, fenced(given), isError ? 'It failed:' : 'Result:', fenced(output)].join('\n')
}
