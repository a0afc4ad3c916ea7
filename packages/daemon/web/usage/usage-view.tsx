import { count } from '@handshake/core/count'
import type { JSX } from 'preact'
import { useRef } from 'preact/hooks'
import { useNow } from '../data/now.ts'
import { useQuery } from '../data/resource.ts'
import { choose, usageLink } from '../shell/route.ts'
import { Loaded } from '../ui/states.tsx'
import { useTitle } from '../ui/title.ts'
import { chosen, PERIODS, type UsageChoices } from './choices.ts'
import { dateOf, daysOf, midnight } from './days.ts'
import { Quotas } from './quotas.tsx'
import { Tokens } from './tokens.tsx'

export function UsageView({ choices }: { choices: UsageChoices }): JSX.Element {
  useTitle('Usage')
  const { days, measure } = chosen(choices)
  const now = useNow()
  const since = midnight(days - 1, now)
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions()
  const usage = useQuery('usage', {
    since: since.toISOString(),
    timeZone,
    utcOffset: -new Date(now).getTimezoneOffset(),
    shares: true,
  })
  // Quotas do not depend on the period, so they stay in place while another is fetched.
  const agents = useRef(usage.value?.agents)
  agents.current = usage.value?.agents ?? agents.current

  return (
    <div class="page usage">
      <header class="page-head">
        <h1>Usage</h1>
      </header>
      <Quotas agents={agents.current ?? []} />
      <section aria-label="Tokens">
        <header>
          <h2 class="section-title">Tokens by day</h2>
          <fieldset class="periods" aria-label="Period">
            {PERIODS.map((period) => (
              <label key={period.days}>
                <input
                  type="radio"
                  name="days"
                  checked={period.days === days}
                  onChange={() => choose(usageLink({ ...choices, days: String(period.days) }))}
                />
                {period.label}
              </label>
            ))}
          </fieldset>
        </header>
        <Loaded from={usage}>
          {(value) => (
            <>
              {value.deriving > 0 && (
                <p class="notice" role="status">
                  Still counting {count(value.deriving, 'saved session')}.
                </p>
              )}
              <Tokens
                usage={value}
                days={daysOf(value.rows, days, measure, now)}
                measure={measure}
                choose={({ name }) => choose(usageLink({ ...choices, tokens: name }))}
              />
              <p class="footnote">
                Days are those of {timeZone}. In a terminal: <code>handshake usage --since {dateOf(since)}</code>
              </p>
            </>
          )}
        </Loaded>
      </section>
    </div>
  )
}
