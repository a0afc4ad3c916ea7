import type { JSX, TargetedPointerEvent } from 'preact'
import { rounded, ticksUpTo } from './amounts.ts'
import { type Day, shortDay } from './days.ts'
import { fillOf } from './fills.tsx'

const HEIGHT = 260
const MARGIN = { top: 10, right: 4, bottom: 24, left: 44 }
const WIDEST_BAR = 64
const LABEL_WIDTH = 64

interface Props {
  days: Day[]
  /** From the bottom up. */
  agents: string[]
  width: number
  /** The index of the day that is being read. */
  marked: number | undefined
  mark(index: number): void
}

export function Bars({ days, agents, width, marked, mark }: Props): JSX.Element {
  const ticks = ticksUpTo(Math.max(...days.map(({ total }) => total)))
  const floor = HEIGHT - MARGIN.bottom
  const heightOf = (amount: number): number => (amount / (ticks.at(-1) ?? 1)) * (floor - MARGIN.top)
  const step = (width - MARGIN.left - MARGIN.right) / days.length
  const middleOf = (index: number): number => MARGIN.left + (index + 0.5) * step
  const bar = step < 4 ? step : Math.min(step * 0.76, WIDEST_BAR)
  const labelled = Math.ceil(LABEL_WIDTH / step)

  function point({ clientX, currentTarget }: TargetedPointerEvent<SVGSVGElement>): void {
    mark(Math.floor((clientX - currentTarget.getBoundingClientRect().left - MARGIN.left) / step))
  }

  function stack({ date, amounts }: Day, index: number): JSX.Element {
    let top = floor
    const parts = agents.map((agent) => {
      const amount = amounts.get(agent)
      if (!amount) return null
      // A day that is dwarfed by the others must not look empty.
      const height = Math.max(1, heightOf(amount))
      top -= height
      return <rect key={agent} x={middleOf(index) - bar / 2} y={top} width={bar} height={height} fill={fillOf(agent)} />
    })
    return (
      <g key={date} data-day={date}>
        {parts}
      </g>
    )
  }

  return (
    <svg width={width} height={HEIGHT} aria-hidden="true" onPointerMove={point} onPointerDown={point}>
      {marked !== undefined && (
        <rect class="marked" x={middleOf(marked) - step / 2} y={0} width={Math.max(2, step)} height={floor + 4} />
      )}
      {ticks.map((tick) => (
        <g key={tick} transform={`translate(0 ${Math.round(floor - heightOf(tick)) + 0.5})`}>
          <line x1={MARGIN.left} x2={width - MARGIN.right} />
          <text x={MARGIN.left - 8} dy="0.32em" text-anchor="end">
            {rounded(tick)}
          </text>
        </g>
      ))}
      {days.map(stack)}
      {days.map(
        ({ date }, index) =>
          (days.length - 1 - index) % labelled === 0 && (
            <text key={date} x={Math.min(middleOf(index), width - 20)} y={HEIGHT - 5} text-anchor="middle">
              {shortDay(date)}
            </text>
          ),
      )}
    </svg>
  )
}
