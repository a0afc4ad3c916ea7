import type { JSX } from 'preact'

const RING = 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2'

const paths = {
  alert: `${RING}M8 5v3.5M8 11v.01`,
  archive: 'M2 3h12v3H2zM3 6v7h10V6M6.5 8.5h3',
  back: 'M10 3.5 5.5 8l4.5 4.5',
  bin: 'M2.5 4h11M6 4V2.5h4V4M4 4l.5 9.5h7L12 4M6.7 6.5v4.5M9.3 6.5v4.5',
  branch: 'M5 2v8.5M5 10.5a1.75 1.75 0 1 0 .01 0M11.5 3a1.75 1.75 0 1 0 .01 0M11.5 6.5C11.5 9 8 9 5 9.5',
  chart: 'M2.5 13.5h11M4.5 11V8M8 11V3M11.5 11V6',
  check: 'm3 8.5 3.5 3.5L13 4.5',
  chevron: 'm6 3.5 4.5 4.5L6 12.5',
  clock: `${RING}M8 5v3l2 1.5`,
  contrast: `${RING}zM8 2a6 6 0 0 0 0 12z`,
  copy: 'M6 6h7.5v7.5H6zM3.5 10h-1V2.5H10v1',
  file: 'M3.5 2H9l3.5 3.5V14h-9zM9 2v3.5h3.5',
  folder: 'M2 3.5h4L7.5 5H14v7.5H2z',
  list: 'M2.5 4h11M2.5 8h11M2.5 12h7',
  lock: 'M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2',
  pencil: 'm2.5 13.5.7-3.2L11 2.5 13.5 5l-7.8 7.8z',
  person: 'M8 2.5a2.5 2.5 0 1 0 .01 0M3 13.5c.5-4.5 9.5-4.5 10 0',
  pin: 'M5 2.5h6M6 2.5v4L4 9.5h8l-2-3v-4M8 9.5V14',
  search: 'M7 2.5a4.5 4.5 0 1 0 .01 0m3.3 7.8 3.2 3.2',
  spark: 'M8 2c.5 4 2 5.5 6 6-4 .5-5.5 2-6 6-.5-4-2-5.5-6-6 4-.5 5.5-2 6-6',
  swap: 'M3 5.5h10L10.5 3M13 10.5H3L5.5 13',
  terminal: 'm3 4.5 3.5 3.5L3 11.5M8.5 12H13',
}

export type IconName = keyof typeof paths

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" data-icon={name} viewBox="0 0 16 16" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  )
}
