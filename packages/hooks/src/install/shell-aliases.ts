import { shellCommand } from '@handshake/core/shell'
import type { ShellAliases } from './addition.ts'
import type { Editor } from './installation.ts'

const BEGIN = '# >>> handshake aliases >>>'
const END = '# <<< handshake aliases <<<'
const BLOCK = new RegExp(`^${BEGIN}\\r?\\n[^]*?^${END}\\r?$\\n?`, 'm')

export function hasAliases(text: string): boolean {
  return text.includes(BEGIN)
}

export function shellAliasesEditor({ syntax, programs }: ShellAliases): Editor {
  function blockIn(text: string): string | undefined {
    const block = BLOCK.exec(text)?.[0]
    if (!block && hasAliases(text)) throw new SyntaxError(`it lacks the line "${END}"`)
    return block
  }
  const taken = (text: string): string[] => programs.filter((name) => defines(text.replace(BLOCK, ''), name))

  return {
    summary: `aliases for ${programs.join(', ')}`,
    add(text = '') {
      const free = programs.filter((name) => !taken(text).includes(name))
      const block = [BEGIN, ...(free.length > 0 ? LINES[syntax](free) : []), END, ''].join('\n')
      if (blockIn(text)) return text.replace(BLOCK, () => block)
      return text + (text === '' || text.endsWith('\n') ? '' : '\n') + block
    },
    remove(text, original) {
      if (!blockIn(text)) return text
      const rest = text.replace(BLOCK, '')
      return rest === '' && original === undefined ? undefined : rest
    },
    rival: (text) => taken(text).join(', ') || undefined,
  }
}

/** A definition that comes after the aliases can only be seen in the text. An alias would break such a function. */
function defines(text: string, name: string): boolean {
  return new RegExp(`^\\s*(?:(?:alias|function)\\s+${name}(?![\\w-])|${name}\\s*\\(\\))`, 'm').test(text)
}

export function aliasOf(name: string): string {
  return `alias ${name}=${shellCommand([`handshake run ${name} --`])}`
}

/** The shell itself checks for the user's own, which any file may have defined, and that Handshake is still there. */
const LINES: Record<ShellAliases['syntax'], (programs: readonly string[]) => string[]> = {
  sh: (programs) => [
    'if command -v handshake >/dev/null; then',
    ...programs.map((name) => `  alias ${name} >/dev/null 2>&1 || typeset -f ${name} >/dev/null || ${aliasOf(name)}`),
    'fi',
  ],
  fish: (programs) => [
    'if status is-interactive; and command -q handshake',
    ...programs.map((name) => `  functions -q ${name}; or ${aliasOf(name)}`),
    'end',
  ],
}
