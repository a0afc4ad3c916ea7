import { HandshakeError } from '@handshake/core/errors'

export interface Mode {
  name: string
  description: string
  branchPrefix: string
  tags: string[]
}

export const modes: readonly Mode[] = [
  { name: 'feature-lane', description: 'Everyday feature work', branchPrefix: 'feat/', tags: [] },
  { name: 'author-review', description: 'A write-then-review cycle', branchPrefix: 'review/', tags: ['review-ready'] },
  { name: 'remote-batch', description: 'Batch work, typically on a remote host', branchPrefix: 'batch/', tags: [] },
  { name: 'planner', description: 'Scoping and planning', branchPrefix: 'plan/', tags: ['planner'] },
  { name: 'implementer', description: 'Carrying out a plan', branchPrefix: 'impl/', tags: ['implementer'] },
  {
    name: 'reviewer',
    description: 'Review before merging',
    branchPrefix: 'review/',
    tags: ['reviewer', 'review-ready'],
  },
]

export const modeNames = modes.map(({ name }) => name)

export function requireMode(name: string): Mode {
  const mode = modes.find((each) => each.name === name)
  if (mode) return mode
  throw new HandshakeError('MODE_UNKNOWN', `There is no mode called "${name}".`, `Use one of: ${modeNames.join(', ')}.`)
}
