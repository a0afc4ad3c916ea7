import type { Addition } from './addition.ts'
import { commandHooksEditor } from './command-hooks.ts'
import type { Editor } from './installation.ts'
import { ownFileEditor } from './own-file.ts'
import { serverEntryEditor } from './server-entry.ts'
import { shellAliasesEditor } from './shell-aliases.ts'
import { yamlHooksEditor } from './yaml-hooks.ts'

export function editorFor(addition: Addition): Editor {
  switch (addition.kind) {
    case 'command-hooks':
      return commandHooksEditor(addition)
    case 'server-entry':
      return serverEntryEditor(addition)
    case 'yaml-hooks':
      return yamlHooksEditor(addition)
    case 'shell-aliases':
      return shellAliasesEditor(addition)
    case 'own-file':
      return ownFileEditor(addition)
  }
}
