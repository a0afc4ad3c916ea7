import { shellCommand } from '@handshake/core/shell'
import { z } from 'zod'
import { TodoStatus } from '../../../model/action-shape.ts'
import type { Action, ToolCall } from '../../../model/message.ts'
import { actionsOf, Directory, shellOf, tool } from '../actions.ts'
import { patchAction } from './patch.ts'

const text = z.string()
const Command = z.union([text, z.array(text)])
const Plan = tool(z.object({ plan: z.array(z.object({ step: text, status: TodoStatus })) }), ({ plan }) => ({
  kind: 'todos',
  items: plan.map(({ step, status }) => ({ text: step, status })),
}))
const command = z.union([
  tool(z.object({ cmd: Command, workdir: Directory }), ({ cmd, workdir }) => commandAction(cmd, workdir)),
  tool(z.object({ command: Command, workdir: Directory }), ({ command, workdir }) => commandAction(command, workdir)),
])

/** Free-form tools take one string, which is given as `{ input }`, the shape of their JSON twins. */
export const actionOf = actionsOf({
  exec_command: command,
  shell_command: command,
  shell: command,
  local_shell: command,
  'container.exec': command,
  apply_patch: tool(z.object({ input: text }), ({ input }) => patchAction(input)),
  view_image: tool(z.object({ path: text }), ({ path }) => ({ kind: 'read', path })),
  update_plan: Plan,
  spawn_agent: tool(z.object({ message: text }), ({ message }) => ({ kind: 'subagent', task: message })),
  exec: z
    .object({ input: text })
    .transform(({ input }) => scriptedPlan(input))
    .pipe(Plan),
})

function commandAction(command: string | string[], directory?: string): Action {
  if (typeof command === 'string') return shellOf(command, directory)
  const [program, patch] = command
  return program === 'apply_patch' && patch ? patchAction(patch) : shellOf(commandLine(command), directory)
}

export function toolCall(id: string, name: string, input: unknown, action = actionOf(name, input)): ToolCall {
  return action ? { type: 'tool_call', id, name, input, action } : { type: 'tool_call', id, name, input }
}

/** The command as it was typed, without the shell that Codex wraps it in. */
export function commandLine(argv: string[]): string {
  const [shell = '', flag = '', script] = argv
  const wrapped = argv.length === 3 && /(^|\/)(ba|z|da)?sh$/.test(shell) && /^-l?c$/.test(flag)
  return wrapped && script !== undefined ? script : shellCommand(argv)
}

const STEP_KEY = /\bstep["']?\s*:/g
const LITERAL_STEP = /\bstep["']?\s*:\s*(["'`])((?:\\.|(?!\1)[^\\\n])*)\1\s*,\s*["']?status["']?\s*:\s*["'`](\w+)/g

/** A plan set from a code-mode script leaves no event. It is read from the script, if every step is spelled out. */
function scriptedPlan(script: string): unknown {
  const start = script.lastIndexOf('tools.update_plan(')
  if (start < 0) return undefined
  const source = script.slice(start)
  const steps = [...source.matchAll(LITERAL_STEP)].map(([, , step = '', status]) => ({
    step: step.replace(/\\(["'`\\])/g, '$1'),
    status,
  }))
  return steps.length === source.match(STEP_KEY)?.length ? { plan: steps } : undefined
}
