import { z } from 'zod'
import type { Image, Text, ToolResult } from '../../../model/message.ts'
import { toolResult } from '../parts.ts'
import { jsonOrText } from './content.ts'

/** What Codex tells the model about a command, patch or script, before its output. */
const HEADER =
  /^(?:(?:Chunk ID: |Wall time|Exit code: |Process (?:exited|running) with |Original token count: |Total output lines: |Script (?:completed|failed|running|terminated))[^\n]*\n)+Output:\n?/
const EXIT_CODE = /(?:Exit code:|exited with code) (-?\d+)/
const REFUSAL =
  /^(?:(?:Wall time[^\n]*\n)?aborted(?: by user|$)|apply_patch verification failed|(?:exec_command|write_stdin) failed|unsupported (?:custom tool )?call|failed to parse function arguments|(?:exec command|patch) rejected)/

const EarlyOutput = z.object({ output: z.string(), metadata: z.object({ exit_code: z.number() }) })

export interface Output {
  parts: (Text | Image)[]
  failed: boolean
  exitCode?: number
  /** The command goes on after this output. */
  running?: boolean
}

/** Parts a tool's own output from what Codex wraps around it. */
export function unwrap(parts: (Text | Image)[]): Output {
  const [first, ...rest] = parts
  if (first?.type !== 'text') return { parts, failed: false }
  const early = first.text.startsWith('{"output":') && EarlyOutput.safeParse(jsonOrText(first.text)).data
  if (early) return commandOutput(early.output, early.metadata.exit_code)

  const header = HEADER.exec(first.text)?.[0]
  if (header === undefined) return { parts, failed: REFUSAL.test(first.text) }
  const exitCode = Number(EXIT_CODE.exec(header)?.[1] ?? 0)
  return {
    parts: [{ type: 'text', text: first.text.slice(header.length) }, ...rest],
    failed: exitCode !== 0 || header.startsWith('Script failed'),
    exitCode,
    running: header.includes('Process running'),
  }
}

export function commandOutput(text: string, exitCode: number): Output {
  return { parts: [{ type: 'text', text }], failed: exitCode !== 0, exitCode }
}

export function resultOf(callId: string, { parts, failed, exitCode, running }: Output): ToolResult {
  const text = parts.flatMap((part) => (part.type === 'text' && part.text) || []).join('\n')
  const images = parts.filter((part) => part.type === 'image')
  return toolResult(callId, text || (exitCode ? `Exit code ${exitCode}` : ''), {
    isError: failed,
    images,
    background: running,
  })
}
