import { isObject } from '@handshake/core/files'
import { shellCommand } from '@handshake/core/shell'
import { z } from 'zod'
import { TodoStatus } from '../../../model/action-shape.ts'
import type { Action, ToolCall } from '../../../model/message.ts'
import { patchAction } from './patch.ts'

const Plan = z.array(z.object({ step: z.string(), status: TodoStatus }))
const Command = z.union([z.string(), z.array(z.string())])

export function toolCall(id: string, name: string, input: unknown, action = actionOf(name, input)): ToolCall {
  return action ? { type: 'tool_call', id, name, input, action } : { type: 'tool_call', id, name, input }
}

/** Free-form tools take one string, which is given as `{ input }`, the shape of their JSON twins. */
export function actionOf(name: string, input: unknown): Action | undefined {
  if (!isObject(input)) return undefined
  switch (name) {
    case 'exec_command':
    case 'shell_command':
    case 'shell':
    case 'local_shell':
    case 'container.exec':
      return commandAction(input.cmd ?? input.command)
    case 'apply_patch':
      return typeof input.input === 'string' ? patchAction(input.input) : undefined
    case 'view_image':
      return typeof input.path === 'string' ? { kind: 'read', path: input.path } : undefined
    case 'update_plan':
      return planAction(input.plan)
    case 'spawn_agent':
      return typeof input.message === 'string' ? { kind: 'subagent', task: input.message } : undefined
    case 'exec':
      return typeof input.input === 'string' ? scriptedPlan(input.input) : undefined
    default:
      return undefined
  }
}

/** The command as it was typed, without the shell that Codex wraps it in. */
export function commandLine(argv: string[]): string {
  const [shell = '', flag = '', script] = argv
  const wrapped = argv.length === 3 && /(^|\/)(ba|z|da)?sh$/.test(shell) && /^-l?c$/.test(flag)
  return wrapped && script !== undefined ? script : shellCommand(argv)
}

function commandAction(value: unknown): Action | undefined {
  const command = Command.safeParse(value).data
  if (command === undefined) return undefined
  if (typeof command === 'string') return { kind: 'shell', command }
  const [program, patch] = command
  return program === 'apply_patch' && patch ? patchAction(patch) : { kind: 'shell', command: commandLine(command) }
}

function planAction(value: unknown): Action | undefined {
  const plan = Plan.safeParse(value).data
  return plan && { kind: 'todos', items: plan.map(({ step, status }) => ({ text: step, status })) }
}

const STEP_KEY = /\bstep["']?\s*:/g
const LITERAL_STEP = /\bstep["']?\s*:\s*(["'`])((?:\\.|(?!\1)[^\\\n])*)\1\s*,\s*["']?status["']?\s*:\s*["'`](\w+)/g

/** A plan set from a code-mode script leaves no event. It is read from the script, if every step is spelled out. */
function scriptedPlan(script: string): Action | undefined {
  const start = script.lastIndexOf('tools.update_plan(')
  if (start < 0) return undefined
  const source = script.slice(start)
  const steps = [...source.matchAll(LITERAL_STEP)].map(([, , step = '', status]) => ({
    step: step.replace(/\\(["'`\\])/g, '$1'),
    status,
  }))
  return steps.length === source.match(STEP_KEY)?.length ? planAction(steps) : undefined
}
