import type { JSX } from 'preact'
import { exact } from './amounts.ts'
import type { Figures } from './chart.tsx'
import { sum } from './days.ts'

/** Newest first and without the empty days, as `handshake usage` lists them. */
export function DayTable({ title, days, agents }: Figures): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls sideways, which the keyboard must be able to do
    <section class="day-table" aria-label="Figures" tabIndex={0}>
      <table aria-label={`${title} by day and agent`}>
        <thead>
          <tr>
            <th scope="col">Day</th>
            {agents.map(({ name, label }) => (
              <th key={name} scope="col">
                {label}
              </th>
            ))}
            <th scope="col">Total</th>
          </tr>
        </thead>
        <tbody>
          {days
            .filter(({ total }) => total > 0)
            .reverse()
            .map(({ date, amounts }) => (
              <Row key={date} heading={date} amounts={agents.map(({ name }) => amounts.get(name) ?? 0)} />
            ))}
        </tbody>
        <tfoot>
          <Row heading="Total" amounts={agents.map(({ total }) => total)} />
        </tfoot>
      </table>
    </section>
  )
}

function Row({ heading, amounts }: { heading: string; amounts: number[] }): JSX.Element {
  return (
    <tr>
      <th scope="row">{heading}</th>
      {[...amounts, sum(amounts)].map((amount, column) => (
        <td key={column} class={amount === 0 ? 'muted' : undefined}>
          {exact(amount)}
        </td>
      ))}
    </tr>
  )
}
