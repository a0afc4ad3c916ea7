import type { JSX } from 'preact'
import { useContext } from 'preact/hooks'
import type { Usage } from '../../src/history/usage/report.ts'
import { sumOf } from '../../src/model/tokens.ts'
import { Overview } from '../data/overview.ts'
import { Empty } from '../ui/states.tsx'
import { exact, rounded, shareOf } from './amounts.ts'
import { Chart, type Figures } from './chart.tsx'
import { MEASURES, type Measure } from './choices.ts'
import { DayTable } from './day-table.tsx'
import { type Day, sum } from './days.ts'
import { Fills } from './fills.tsx'

interface Props {
  usage: Usage
  days: Day[]
  measure: Measure
  choose(measure: Measure): void
}

export function Tokens({ usage: { rows }, days, measure, choose }: Props): JSX.Element {
  const known = useContext(Overview).agents
  const totalOf = ({ of }: Pick<Measure, 'of'>): number => sum(rows.map(({ tokens }) => of(tokens)))
  const all = totalOf({ of: sumOf })
  if (all === 0) {
    return (
      <Empty icon="chart" title="No tokens were recorded in this period">
        <p>They are counted from the sessions that agents run on this machine.</p>
      </Empty>
    )
  }

  const spenders = new Set(rows.flatMap(({ agents }) => agents))
  const figures: Figures = {
    title: measure.label,
    days,
    agents: [...spenders].sort().map((name) => ({
      name,
      label: known.find((agent) => agent.name === name)?.label ?? name,
      total: sum(days.map(({ amounts }) => amounts.get(name) ?? 0)),
    })),
  }
  return (
    <>
      <fieldset class="measures" aria-label="Tokens to show">
        {MEASURES.map((each) => (
          <label key={each.name} title={exact(totalOf(each))}>
            <input type="radio" name="tokens" checked={each === measure} onChange={() => choose(each)} />
            <span>{each.label}</span>
            <span>
              <strong>{rounded(totalOf(each))}</strong> {each.of !== sumOf && shareOf(totalOf(each), all)}
            </span>
          </label>
        ))}
      </fieldset>
      <Fills />
      <Chart {...figures} />
      <DayTable {...figures} />
    </>
  )
}
