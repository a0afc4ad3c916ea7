import { commandHooksEditor } from './command-hooks.ts'
import type { Addition } from './installation.ts'
import { ownFileEditor } from './own-file.ts'
import { serverEntryEditor } from './server-entry.ts'
import { yamlHooksEditor } from './yaml-hooks.ts'

/**
 * Makes one addition to the text of a file, and takes it out again. Pure. `undefined` is a file that does not exist,
 * and a SyntaxError refuses the file.
 */
export interface Editor {
  /** The addition in a few words, for the user. */
  summary: string
  /** Brings an earlier addition up to date. Gives the same text when there is nothing to do. */
  add(text: string | undefined): string
  /** Also takes out what only held the addition, unless the `original` file had that too. */
  remove(text: string, original: string | undefined): string | undefined
  /** What of the user's in this file makes the agent ignore the addition. */
  obstacle?(text: string): string | undefined
  /** What of the user's stands where the addition would go, once `add` has left it alone. */
  rival?(text: string): string | undefined
}

export function editorFor(addition: Addition): Editor {
  switch (addition.kind) {
    case 'command-hooks':
      return commandHooksEditor(addition)
    case 'server-entry':
      return serverEntryEditor(addition)
    case 'yaml-hooks':
      return yamlHooksEditor(addition)
    case 'own-file':
      return ownFileEditor(addition)
  }
}
