import type { JSX, RefObject } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { exact } from './amounts.ts'
import { Bars } from './bars.tsx'
import { type Day, dayTitle, sum } from './days.ts'
import { Swatch } from './fills.tsx'

const STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -7,
  PageUp: 7,
  Home: Number.NEGATIVE_INFINITY,
  End: Number.POSITIVE_INFINITY,
}

export interface Figures {
  /** What is counted. */
  title: string
  days: Day[]
  agents: { name: string; label: string; total: number }[]
}

/** The legend doubles as the readout: of the day under the pointer or the keyboard, and otherwise of the period. */
export function Chart({ title, days, agents }: Figures): JSX.Element {
  const frame = useRef<HTMLDivElement>(null)
  const width = useWidth(frame)
  const [date, setDate] = useState<string>()
  const day = days.find((each) => each.date === date)
  const last = days.length - 1
  const index = day && days.indexOf(day)
  const mark = (at: number): void => setDate(days[Math.max(0, Math.min(last, at))]?.date)
  const amounts = agents.map(({ name, total }) => (day ? (day.amounts.get(name) ?? 0) : total))
  const heading = day ? dayTitle(day.date) : 'The whole period'
  const spoken = agents.map(({ label }, at) => `${label} ${exact(amounts[at] ?? 0)}`).join(', ')

  function onKeyDown(event: KeyboardEvent): void {
    const step = STEPS[event.key]
    if (!step || event.altKey || event.metaKey) return
    event.preventDefault()
    mark((index ?? last) + step)
  }

  return (
    <figure class="chart">
      <div
        ref={frame}
        role="slider"
        tabIndex={0}
        aria-label={`${title} by day`}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={index ?? last}
        aria-valuetext={`${heading}: ${exact(sum(amounts))}. ${spoken}`}
        onKeyDown={onKeyDown}
        onFocus={() => mark(index ?? last)}
        onBlur={() => setDate(undefined)}
        onPointerLeave={({ currentTarget }) => currentTarget.matches(':focus') || setDate(undefined)}
      >
        {width > 0 && (
          <Bars days={days} agents={agents.map(({ name }) => name)} width={width} marked={index} mark={mark} />
        )}
      </div>
      <figcaption>
        <p>
          <span>{heading}</span> <strong>{exact(sum(amounts))}</strong>
        </p>
        <ul>
          {agents.map(({ name, label }, at) => (
            <li key={name}>
              <Swatch agent={name} /> <span class="clip muted">{label}</span> <strong>{exact(amounts[at] ?? 0)}</strong>
            </li>
          ))}
        </ul>
      </figcaption>
    </figure>
  )
}

function useWidth(element: RefObject<HTMLElement | null>): number {
  const [width, setWidth] = useState(0)
  useLayoutEffect(() => {
    const measure = (): void => setWidth(element.current?.clientWidth ?? 0)
    const observer = new ResizeObserver(measure)
    if (element.current) observer.observe(element.current)
    measure()
    return () => observer.disconnect()
  }, [])
  return width
}
