import { z } from 'zod'
import type { Action } from '../../model/message.ts'

const path = z.string()
const Replacement = z.object({ oldText: z.string(), newText: z.string() })
/** Older releases take one replacement a call. */
const Edit = z.union([
  z.object({ path, edits: z.array(Replacement) }),
  Replacement.extend({ path }).transform(({ path, ...only }) => ({ path, edits: [only] })),
])

const tools = new Map<string, z.ZodType<Action>>([
  ['bash', z.object({ command: z.string() }).transform((input): Action => ({ kind: 'shell', ...input }))],
  ['read', z.object({ path }).transform((input): Action => ({ kind: 'read', ...input }))],
  ['write', z.object({ path, content: z.string() }).transform((input): Action => ({ kind: 'write', ...input }))],
  [
    'edit',
    Edit.transform(({ path, edits }): Action => {
      const side = (key: 'oldText' | 'newText'): string => edits.map((each) => each[key]).join('\n…\n')
      return { kind: 'edit', path, before: side('oldText'), after: side('newText') }
    }),
  ],
])

export function actionOf(name: string, input: unknown): Action | undefined {
  return tools.get(name)?.safeParse(input).data
}
