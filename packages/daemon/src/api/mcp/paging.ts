import type { ToolReply } from '../../model/tool-reply.ts'

export const PAGE_LENGTH = 20_000

/** A page out of one item more than it holds, with the line that tells a model how to go on. */
export function nextPage<T>(
  found: readonly T[],
  most: number,
  offset: number,
  lengthOf?: (item: T) => number,
): { items: T[]; next: number | null; more: string[] } {
  const limit = lengthOf ? Math.min(most, fitting(found, lengthOf)) : most
  const next = found.length > limit ? offset + limit : null
  return {
    items: found.slice(0, limit),
    next,
    more: next === null ? [] : [`There is more: call again with offset ${next}.`],
  }
}

/** As many of some lines as fit a page, and always one. */
function fitting<T>(items: readonly T[], lengthOf: (item: T) => number): number {
  let room = PAGE_LENGTH
  const over = items.findIndex((item) => {
    room -= lengthOf(item) + 1
    return room < 0
  })
  return over < 0 ? items.length : Math.max(1, over)
}

export function listReply(lines: readonly string[], whenEmpty: string, data: ToolReply['data']): ToolReply {
  return { text: lines.join('\n') || whenEmpty, data, record: lines.length > 0 }
}
