import type { Part } from '../../model/message.ts'
import type { SavedMessage } from '../../model/session.ts'

/** What fitting keeps, shortens or leaves out as one: a prompt, a summary, or a reply with the results of its calls. */
export interface Block {
  kind: 'prompt' | 'summary' | 'reply'
  messages: SavedMessage[]
}

/** Reasoning cannot be verified by another provider, and notices of errors and interruptions are not conversation. */
export function isCarried(part: Part): boolean {
  return part.type !== 'reasoning' && (part.type !== 'notice' || part.kind === 'finished')
}

export function blocksOf(messages: readonly SavedMessage[]): Block[] {
  const blocks: Block[] = []
  const callers = new Map<string, Block>()
  let open: Block | undefined

  function start(kind: Block['kind']): Block {
    const block: Block = { kind, messages: [] }
    blocks.push(block)
    return block
  }

  for (const message of messages) {
    const { role, parts } = message
    const first = parts.find(isCarried)
    if (!first) continue
    let block: Block
    if (role === 'user' || first.type === 'summary') block = start(role === 'user' ? 'prompt' : 'summary')
    else if (first.type === 'tool_result') block = callers.get(first.callId) ?? start('reply')
    else block = (first.type === 'tool_call' ? open : undefined) ?? start('reply')

    block.messages.push(message)
    for (const part of parts) if (part.type === 'tool_call') callers.set(part.id, block)
    open = role === 'assistant' ? block : undefined
  }
  return blocks
}
