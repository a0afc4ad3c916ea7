import type { JSX } from 'preact'
import { useContext } from 'preact/hooks'
import { Overview } from '../data/overview.ts'

/** Strokes on a tile of 6 by 6, so that agents differ by more than colour. */
const TEXTURES = [
  '',
  'M-1 7 7-1M-1 1 1-1M5 7 7 5',
  'M2.4 3a.6.6 0 1 0 1.2 0 .6.6 0 1 0-1.2 0',
  'M0 3h6',
  'M-1-1 7 7M5-1 7 1M-1 5 1 7',
  'M3 0v6',
  'M0 3h6M3 0v6',
  'M0 0 6 6M6 0 0 6',
  'M1.5 3h3',
  'M0 4.5 3 1.5l3 3',
]

const idOf = (agent: string): string => `fill-${agent}`

export function fillOf(agent: string): string {
  return `url(#${idOf(agent)}) gray`
}

/** Defines each agent's fill, for the bars and the swatches. An agent keeps its own in every period. */
export function Fills(): JSX.Element {
  const { agents } = useContext(Overview)
  return (
    <svg class="fills" aria-hidden="true">
      {agents.map(({ name, colour }, at) => (
        <pattern key={name} id={idOf(name)} width="6" height="6" patternUnits="userSpaceOnUse">
          <rect width="6" height="6" fill={colour ?? 'gray'} />
          <path d={TEXTURES[at % TEXTURES.length]} />
        </pattern>
      ))}
    </svg>
  )
}

export function Swatch({ agent }: { agent: string }): JSX.Element {
  return (
    <svg class="swatch" aria-hidden="true">
      <rect width="100%" height="100%" rx="3" fill={fillOf(agent)} />
    </svg>
  )
}
