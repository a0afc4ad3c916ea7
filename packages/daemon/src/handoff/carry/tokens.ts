import type { History } from '../../model/history.ts'
import type { Part } from '../../model/message.ts'

// Each provider has its own tokenizer, so this is an estimate that errs high: English runs to about four bytes a token,
// code to a little over three, and Chinese and Japanese to three.
export const BYTES_A_TOKEN = 3
const TOKENS_AN_ITEM = 8
const TOKENS_AN_IMAGE = 1600

export function textTokens(text: string): number {
  return TOKENS_AN_ITEM + Math.ceil(Buffer.byteLength(text) / BYTES_A_TOKEN)
}

/** A writer sends a call's input or its action, never both. */
function callTokens({ name, input, action }: { name: string; input: unknown; action?: unknown }): number {
  const bytes = Math.max(...[input, action].map((value) => Buffer.byteLength(JSON.stringify(value) ?? '')))
  return 2 * TOKENS_AN_ITEM + Math.ceil((name.length + bytes) / BYTES_A_TOKEN)
}

export function partTokens(part: Part): number {
  if (part.type === 'tool_call') return callTokens(part)
  if (part.type === 'image') return part.data ? TOKENS_AN_IMAGE : 2 * TOKENS_AN_ITEM
  if (part.type === 'tool_result') return textTokens(part.output) + sum((part.images ?? []).map(partTokens))
  return textTokens(part.text)
}

export function tokensOf(history: History): number {
  return sum(
    history.flatMap((step) =>
      step.role === 'user'
        ? step.parts.map(partTokens)
        : [
            step.text ? textTokens(step.text) : 0,
            ...step.calls.map((call) => callTokens(call) + textTokens(call.output) + sum(call.images.map(partTokens))),
          ],
    ),
  )
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0)
}
