import type { Node } from 'jsonc-parser'
import type { CommandHooks } from './addition.ts'
import { grouped, hookCommand, isHookCommand } from './hook-command.ts'
import type { Editor } from './installation.ts'
import { append, hasComments, type JsonPath, keyOf, nodeAt, parseJson, put, remove, replace } from './json-text.ts'

type Handler = Record<string, unknown>

/** One of Handshake's handlers in a file. */
interface Installed {
  event: string
  group: number
  node: Node
}

export function commandHooksEditor(hooks: CommandHooks): Editor {
  const { argv, events, tolerates, offSwitch, flatVersion, hereDocument } = hooks
  const isFlat = flatVersion !== undefined
  return {
    summary: `${Object.keys(events).length} hooks`,
    add(before = '') {
      let text = before.trim() === '' ? '{}\n' : before
      // A trailing comma is a style in a file with comments, and a typing error in one without.
      const root = parseJson(text, hasComments(text))
      if (isFlat && !nodeAt(root, ['version'])) text = put(text, root, ['version'], flatVersion)
      for (const [event, fields] of Object.entries(events)) {
        const command = hereDocument ? grouped(hookCommand(argv, event)) : hookCommand(argv, event)
        text = setHandler(text, event, { type: 'command', command, ...fields }, isFlat)
      }
      const isSurplus = ({ event }: Installed, index: number, all: Installed[]): boolean =>
        !Object.hasOwn(events, event) || all.findIndex((each) => each.event === event) < index
      return removeHandlers(text, isSurplus, undefined)
    },
    remove(before, original) {
      if (before.trim() === '') return before
      const text = removeHandlers(before, () => true, original?.trim() ? parseJson(original) : undefined)
      const rest = isFlat ? text.replace(/"version": \d+/, '').replace(/\s/g, '') : text.trim()
      return text !== before && original === undefined && rest === '{}' ? undefined : text
    },
    obstacle(text) {
      if (!tolerates.includes('bom') && text.startsWith('\uFEFF')) return 'a byte order mark'
      if (!tolerates.includes('comments') && hasComments(text)) return 'comments'
      return offSwitch && nodeAt(parseJson(text), [offSwitch])?.value === true ? `"${offSwitch}": true` : undefined
    },
  }
}

/** Changes a handler where it stands, or adds it last: an agent may tie the approval of other hooks to their places. */
function setHandler(text: string, event: string, handler: Handler, isFlat: boolean): string {
  const root = parseJson(text)
  const current = installedIn(root).find((each) => each.event === event)?.node
  if (current) {
    const isCurrent = Object.entries(handler).every(([key, value]) => nodeAt(current, [key])?.value === value)
    return isCurrent ? text : replace(text, current, handler)
  }

  const group = isFlat ? handler : { hooks: [handler] }
  const groups = nodeAt(root, ['hooks', event])
  if (!groups) return put(text, root, ['hooks', event], [group])
  if (groups.type !== 'array') throw new SyntaxError(`"hooks.${event}" is not a list`)
  return append(text, groups, group)
}

function removeHandlers(
  text: string,
  isUnwanted: (handler: Installed, index: number, all: Installed[]) => boolean,
  original: Node | undefined,
): string {
  const root = parseJson(text)
  const handler = installedIn(root).find(isUnwanted)
  return handler ? removeHandlers(remove(text, outermost(root, handler, original)), isUnwanted, original) : text
}

/** The largest part of the file that is only there for this handler. */
function outermost(root: Node, { event, group, node }: Installed, original: Node | undefined): Node {
  const holdsOne = (path: JsonPath): boolean => nodeAt(root, path)?.children?.length === 1
  const isGrouped = nodeAt(root, ['hooks', event, group]) !== node
  if (isGrouped && !holdsOne(['hooks', event, group, 'hooks'])) return node

  let path: JsonPath = ['hooks', event, group]
  for (const holder of [['hooks', event], ['hooks']]) {
    if (!holdsOne(holder) || nodeAt(original, holder)) break
    path = holder
  }
  return nodeAt(root, path) ?? node
}

function installedIn(root: Node): Installed[] {
  const events = new Set(nodeAt(root, ['hooks'])?.children?.map(keyOf))
  return [...events].flatMap((event) =>
    itemsAt(root, ['hooks', event]).flatMap((groupNode, group) =>
      [groupNode, ...itemsAt(groupNode, ['hooks'])]
        .filter((node) => isHookCommand(nodeAt(node, ['command'])?.value))
        .map((node) => ({ event, group, node })),
    ),
  )
}

function itemsAt(root: Node, path: JsonPath): Node[] {
  const node = nodeAt(root, path)
  return node?.type === 'array' ? (node.children ?? []) : []
}
