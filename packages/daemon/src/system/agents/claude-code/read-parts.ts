import { attached } from '../../../model/attachment.ts'
import type { Image, Part, ToolResult } from '../../../model/message.ts'
import { toolResult } from '../parts.ts'
import { actionOf } from './actions.ts'
import { withoutInjections } from './markup.ts'
import type { Block, Content } from './schema.ts'

export function blocksOf(content: Content): Block[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content
}

export function partsOfContent(content: Content): Part[] {
  // Every record passes here, and V8 runs `flatMap` several times slower.
  return blocksOf(content)
    .map(partOf)
    .filter((part) => part !== undefined)
}

function partOf(block: Block): Part | undefined {
  switch (block.type) {
    case 'text':
      return block.text.trim() ? { type: 'text', text: block.text } : undefined
    case 'thinking':
      return block.thinking.trim() ? { type: 'reasoning', text: block.thinking } : undefined
    case 'image':
      return { type: 'image', mediaType: block.source.media_type, data: block.source.data }
    case 'document':
      return documentOf(block)
    case 'tool_use': {
      const { id, name, input } = block
      return { type: 'tool_call', id, name, input, action: actionOf(name, input) }
    }
    case 'tool_result':
      return resultOf(block)
    default:
      return undefined
  }
}

function resultOf({ tool_use_id: callId, content, is_error }: Extract<Block, { type: 'tool_result' }>): ToolResult {
  const parts = partsOfContent(content)
  const images = parts.filter((part): part is Image => part.type === 'image')
  const output = withoutInjections(
    parts
      .filter((part) => part.type === 'text')
      .map(({ text }) => text)
      .join('\n'),
  )
  const file = /^<persisted-output>\n.*\/(tool-results\/[^/\n]+)\n/.exec(output.slice(0, 2000))?.[1]
  return toolResult(callId, output, { isError: is_error, images, file })
}

function documentOf({ title, source = {} }: Extract<Block, { type: 'document' }>): Part {
  const { type, media_type, url, data = '', content } = source
  const decoded = type === 'base64' && media_type?.startsWith('text/') ? Buffer.from(data, 'base64').toString() : ''
  return attached(title ?? url ?? media_type ?? 'document', type === 'text' ? data : decoded || textIn(content))
}

export function textIn(content: Content = ''): string {
  return blocksOf(content)
    .filter((block) => block.type === 'text')
    .map(({ text }) => text)
    .join('\n\n')
}
