import { isObject } from '@handshake/core/files'
import { shellCommand } from '@handshake/core/shell'
import type { YamlHooks } from './addition.ts'
import { isHookCommand } from './hook-command.ts'
import type { Editor } from './installation.ts'
import { put, remove, valueAt } from './yaml-text.ts'

/** One of Handshake's handlers in a file. */
interface Installed {
  event: string
  index: number
  command: unknown
}

export function yamlHooksEditor({ argv, events, timeout }: YamlHooks): Editor {
  const command = shellCommand(argv)

  function setHandler(text: string, event: string): string {
    const current = installedIn(text).find((each) => each.event === event)
    if (current?.command === command) return text
    if (current) return put(text, ['hooks', event, current.index, 'command'], command)
    const handlers = valueAt(text, ['hooks', event])
    return put(text, ['hooks', event, Array.isArray(handlers) ? handlers.length : 0], { command, timeout })
  }

  return {
    summary: `${events.length} hooks`,
    add(before = '') {
      const text = events.reduce(setHandler, before)
      const surplus = installedIn(text).filter(
        ({ event }, index, all) => !events.includes(event) || all.findIndex((each) => each.event === event) < index,
      )
      return without(text, surplus, undefined)
    },
    remove(before, original) {
      const text = without(before, installedIn(before), original)
      return text !== before && original === undefined && text.trim() === '' ? undefined : text
    },
  }
}

function without(text: string, handlers: readonly Installed[], original: string | undefined): string {
  return handlers.reduceRight((rest, { event, index }) => remove(rest, ['hooks', event, index], original), text)
}

function installedIn(text: string): Installed[] {
  const hooks = valueAt(text, ['hooks'])
  return Object.entries(isObject(hooks) ? hooks : {}).flatMap(([event, handlers]) =>
    (Array.isArray(handlers) ? handlers : []).flatMap((handler: unknown, index) =>
      isObject(handler) && isHookCommand(handler.command) ? { event, index, command: handler.command } : [],
    ),
  )
}
