import type { JSX } from 'preact'
import { useContext } from 'preact/hooks'
import type { WindowView } from '../../src/history/usage/allowance.ts'
import type { AgentUsage } from '../../src/history/usage/report.ts'
import { hasPassed, isLimited } from '../data/limits.ts'
import { useNow } from '../data/now.ts'
import { Overview } from '../data/overview.ts'
import { deadline } from '../text/clock.ts'
import { Agent } from '../ui/agent.tsx'
import { LimitedUntil } from '../ui/limit.tsx'
import { Time } from '../ui/time.tsx'

const NEARLY_USED = 80

export function Quotas({ agents }: { agents: AgentUsage[] }): JSX.Element | null {
  const now = useNow(agents.flatMap((agent) => [agent, ...agent.windows].map(({ resetsAt }) => resetsAt)))
  const known = useContext(Overview).agents
  const inUse = (agent: string): boolean =>
    known.some(({ name, installed, count }) => name === agent && (installed || count > 0))
  const quotas = agents.map(({ agent, resetsAt, limited, windows }) => ({
    agent,
    resetsAt,
    limited: isLimited({ limited, resetsAt }, now),
    windows: windows.filter((window) => !hasPassed(window.resetsAt, now)),
  }))
  const reporting = quotas.filter(({ limited, windows }) => limited || windows.length > 0)
  const silent = quotas.filter((quota) => inUse(quota.agent) && !reporting.includes(quota))
  if (reporting.length + silent.length === 0) return null
  return (
    <section aria-label="Quotas">
      <h2 class="section-title">Quotas</h2>
      <ul class="quotas">
        {reporting.map(({ agent, limited, resetsAt, windows }) => (
          <li key={agent}>
            <h3>
              <Agent name={agent} />
              {!limited && <span class="pill">no limit hit</span>}
            </h3>
            {limited && (
              <p class="limited">
                <LimitedUntil resetsAt={resetsAt} now={now} />
              </p>
            )}
            {windows.map((window) => (
              <Window key={window.name} window={window} now={now} />
            ))}
            {windows.length === 0 && <p class="muted">It has not reported how much is used.</p>}
          </li>
        ))}
        {silent.length > 0 && (
          <li class="silent">
            <p>
              {silent.map(({ agent }) => (
                <Agent key={agent} name={agent} />
              ))}
            </p>
            <p class="muted">
              No limit is known, and no current quota has been reported. Few agents report one, and some only to{' '}
              <code>handshake statusline</code>.
            </p>
          </li>
        )}
      </ul>
    </section>
  )
}

/** Such as "5-hour". */
function periodOf({ name, minutes }: WindowView): string {
  if (minutes === null) return name.replaceAll('_', ' ')
  if (minutes < 55) return `${minutes}-minute`
  const hours = Math.round(minutes / 60)
  return hours % 24 === 0 ? `${hours / 24}-day` : `${hours}-hour`
}

function Window({ window, now }: { window: WindowView; now: number }): JSX.Element {
  const { usedPercent, resetsAt, reportedAt } = window
  const label = `${periodOf(window)} window`
  const tone = usedPercent >= 100 ? 'error' : usedPercent >= NEARLY_USED ? 'waiting' : 'running'
  return (
    <div class="window" data-tone={tone}>
      <p>
        <span>{label}</span> <strong>{Math.floor(usedPercent)}% used</strong>
      </p>
      <progress aria-label={label} max={100} value={usedPercent} />
      <p class="muted">
        <span>
          Resets <time dateTime={resetsAt}>{deadline(resetsAt, now)}</time>
        </span>{' '}
        <span>
          as of <Time at={reportedAt} />
        </span>
      </p>
    </div>
  )
}
