// Events about tools. A direct call is already a response item, but one made by a code-mode script is only here.
import { unescape as decodePercents } from 'node:querystring'
import { z } from 'zod'
import type { Change } from '../../../model/change.ts'
import type { Action } from '../../../model/message.ts'
import { tail } from '../../../model/text.ts'
import { Directory, shellOf } from '../actions.ts'
import { Blocks, partsOfBlocks } from './content.ts'
import { FileChanges, patchOfChanges } from './patch.ts'
import { readReview, readTyped } from './prompt.ts'
import { digest, type Fields, reading, recall, remember, say, type Thread, unknown } from './thread.ts'
import { commandLine, toolCall } from './tool-calls.ts'
import { commandOutput, type Output, resultOf } from './tool-results.ts'

const NOTICE_OUTPUT_LENGTH = 2000

const Command = z.object({
  command: z.array(z.string()),
  cwd: Directory,
  aggregated_output: z.string().nullish(),
  exit_code: z.number().nullish(),
})
const Patch = z.object({ changes: FileChanges, stdout: z.string().nullish(), stderr: z.string().nullish() })
const McpCall = z.object({
  server: z.string(),
  tool: z.string(),
  arguments: z.unknown().optional(),
  result: z.object({ content: Blocks, isError: z.boolean().nullish() }).nullish(),
  error: z.object({ message: z.string() }).nullish(),
})
const ImageView = z.object({ path: z.string() })
const Subagent = z.object({ id: z.string(), kind: z.string(), agent_path: z.string() })

/** Items that repeat a response item, or only mark something on the screen. */
const REPEATS = new Set([
  'AgentMessage',
  'CollabAgentToolCall',
  'ContextCompaction',
  'DynamicToolCall',
  'ExitedReviewMode',
  'Extension',
  'FunctionCallOutput',
  'HookPrompt',
  'ImageGeneration',
  'Plan',
  'Reasoning',
  'Sleep',
  'WebSearch',
])

export function readActivity(thread: Thread, item: Fields): Change[] {
  switch (item.type) {
    case 'CommandExecution':
    case 'FileChange':
    case 'McpToolCall':
    case 'ImageView': {
      const id = String(item.id)
      return id.startsWith('exec-') ? readNested(thread, id, item) : readDirect(thread, id, item)
    }
    case 'UserMessage':
      return readTyped(thread, item)
    case 'EnteredReviewMode':
      return readReview(thread, item)
    case 'SubAgentActivity':
      return reading(Subagent, item, (activity) => readSubagent(thread, activity))
    default:
      return REPEATS.has(String(item.type)) ? [] : unknown(`item_completed/${String(item.type)}`)
  }
}

function readDirect(thread: Thread, callId: string, item: Fields): Change[] {
  if (item.type !== 'CommandExecution') {
    if (hasFailed(item)) remember(thread.failed, callId)
    return []
  }
  if (!recall(thread.running, (work) => work.callId === callId)) return []
  return reading(Command, item, ({ command, exit_code: code, aggregated_output: output }) => {
    const ending = tail(output ?? '', NOTICE_OUTPUT_LENGTH)
    const text = `${commandLine(command)} ended with exit code ${code ?? 'unknown'}\n${ending}`.trimEnd()
    return say(thread, 'system', [{ type: 'notice', kind: 'finished', text, callId }])
  })
}

function readNested(thread: Thread, id: string, item: Fields): Change[] {
  const answered = (name: string, input: unknown, output: Output, action?: Action): Change[] => {
    for (const part of output.parts) if (part.type === 'text') remember(thread.nested, digest(part.text))
    return [
      ...say(thread, 'assistant', [toolCall(id, name, input, action)]),
      ...say(thread, 'tool', [resultOf(id, { ...output, failed: output.failed || hasFailed(item) })]),
    ]
  }
  switch (item.type) {
    case 'CommandExecution':
      return reading(Command, item, ({ command, cwd, aggregated_output: output, exit_code: code }) => {
        const cmd = commandLine(command)
        const action = shellOf(cmd, cwd && pathOf(cwd))
        return answered('exec_command', { cmd }, commandOutput(output ?? '', code ?? 0), action)
      })
    case 'FileChange':
      return reading(Patch, item, ({ changes, stdout, stderr }) =>
        answered('apply_patch', { input: patchOfChanges(changes) }, commandOutput((stdout ?? '') + (stderr ?? ''), 0)),
      )
    case 'McpToolCall':
      return reading(McpCall, item, ({ server, tool, arguments: input, result, error }) => {
        const parts = partsOfBlocks(result?.content ?? [{ text: error?.message }])
        return answered(`mcp__${server}__${tool}`, input ?? {}, { parts, failed: Boolean(error || result?.isError) })
      })
    default:
      return reading(ImageView, item, ({ path }) =>
        answered('view_image', { path: pathOf(path) }, { parts: [], failed: false }),
      )
  }
}

function readSubagent(thread: Thread, { id, kind, agent_path: agent }: z.infer<typeof Subagent>): Change[] {
  if (kind === 'started') remember(thread.running, { callId: id, agent })
  if (kind === 'started' || kind === 'interacted') return []
  const callId = recall(thread.running, (work) => work.agent === agent)?.callId
  if (callId === undefined) return []
  return say(thread, 'system', [{ type: 'notice', kind: 'finished', text: `Subagent ${agent} ${kind}`, callId }])
}

function hasFailed(item: Fields): boolean {
  return item.status === 'failed' || item.status === 'declined' || item.success === false
}

function pathOf(location: string): string {
  return location.startsWith('file://') ? decodePercents(location.slice('file://'.length)) : location
}
