import type { Image, Part, ToolResult } from '../../../model/message.ts'
import { toolResult } from '../parts.ts'
import { actionOf } from './actions.ts'
import type { Block, Content } from './schema.ts'

const INJECTED_TAGS = [
  'system-reminder',
  'ide_opened_file',
  'ide_selection',
  'ide_diagnostics',
  'user-prompt-submit-hook',
]

export function blocksOf(content: Content): Block[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content
}

export function partsOfContent(content: Content): Part[] {
  return blocksOf(content).flatMap((block): Part | [] => {
    switch (block.type) {
      case 'text':
        return block.text.trim() ? { type: 'text', text: block.text } : []
      case 'thinking':
        return block.thinking.trim() ? { type: 'reasoning', text: block.thinking } : []
      case 'image':
        return { type: 'image', mediaType: block.source.media_type, data: block.source.data }
      case 'tool_use': {
        const { id, name, input } = block
        return { type: 'tool_call', id, name, input, action: actionOf(name, input) }
      }
      case 'tool_result':
        return resultOf(block)
      default:
        return []
    }
  })
}

function resultOf({ tool_use_id: callId, content, is_error }: Extract<Block, { type: 'tool_result' }>): ToolResult {
  const parts = partsOfContent(content)
  const images = parts.filter((part): part is Image => part.type === 'image')
  const output = withoutInjections(parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n'))
  const file = /^<persisted-output>\n.*\/(tool-results\/[^/\n]+)\n/.exec(output.slice(0, 2000))?.[1]
  return toolResult(callId, output, { isError: is_error, images, file })
}

/** Claude Code puts its own context before or after real text, in tags. One in the middle is the author's. */
export function withoutInjections(text: string): string {
  for (let rest = text; ; ) {
    const trimmed = rest.trim()
    const leading = INJECTED_TAGS.find((tag) => trimmed.startsWith(`<${tag}>`) && trimmed.includes(`</${tag}>`))
    const trailing = INJECTED_TAGS.find((tag) => trimmed.endsWith(`</${tag}>`) && trimmed.includes(`<${tag}>`))
    if (leading) rest = trimmed.slice(trimmed.indexOf(`</${leading}>`) + `</${leading}>`.length).trimStart()
    else if (trailing) rest = rest.slice(0, rest.lastIndexOf(`<${trailing}>`)).trimEnd()
    else return rest
  }
}

/** What stands between `<tag>` and `</tag>`. */
export function tagged(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`)
  const end = text.lastIndexOf(`</${tag}>`)
  return start < 0 || end < start ? undefined : text.slice(start + tag.length + 2, end).trim()
}
