import type { Figure } from '../figure.ts'
import { againstNode } from '../floors.ts'
import type { Scenario } from './scenario.ts'

const ROUNDS = 11

export const search: Scenario = async (stage) => {
  await stage.handshake(['sync'])
  const oldest = (await stage.daemon().api.get('sessions', {})).at(-1)?.id ?? ''
  const queries = {
    'an ordinary word': ['invoice'],
    'the commonest word': ['the'],
    'a phrase of common words': ['"the error"'],
    'common word, one agent': ['the', '--agent', 'codex'],
    'common word, oldest session': ['the', '--session', oldest],
  }
  const figures: Figure[] = []
  for (const [name, words] of Object.entries(queries)) {
    const run = (): Promise<string> => stage.handshake(['search', ...words])
    const measured = await againstNode(stage, run, (round) => round < ROUNDS)
    figures.push({ name: `search, ${name}`, ...measured, target: { times: 2.2 } })
  }
  return figures
}
