import { shellCommand } from '@handshake/core/shell'
import type { Api } from '@handshake/daemon/operations/index'
import { cleanLine } from './clean.ts'
import type { Terminal } from './terminal.ts'

type Restored = Api['restore']['output']

const OUTCOMES: Record<Restored['mode'], string> = {
  native: 'is restored into',
  resumed: 'is still whole in',
  'put-back': 'is back, as it was, in',
}

export function renderRestore({ paint }: Terminal, restored: Restored, here: string): string {
  const { source, mode, label, cwd, command } = restored
  const resume = [...(cwd === here ? [] : [shellCommand(['cd', cwd])]), shellCommand(command)].join(' && ')
  return [
    `${paint('cyan', source.id)} ${paint('bold', cleanLine(source.title ?? '(untitled)'))} ${OUTCOMES[mode]} ${label}.`,
    '',
    `  ${cleanLine(resume)}`,
  ].join('\n')
}
