import { count } from '@handshake/core/count'
import { shellCommand } from '@handshake/core/shell'
import { Fragment, type JSX } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { missingByKind, outcomeWords, receiptLines, resumeLine } from '../../src/features/restore/describe.ts'
import type { Drift } from '../../src/history/drift/compare.ts'
import { describeMoves, hasDrifted } from '../../src/history/drift/describe.ts'
import type { Output } from '../data/api.ts'
import { DriftView } from '../session/changes.tsx'
import { Command } from '../ui/command.tsx'
import { Icon } from '../ui/icon.tsx'
import { Prose } from '../ui/prose.tsx'
import { FirstOf } from './first-of.tsx'
import { Warnings } from './notices.tsx'

export interface Carried {
  restored: Output<'restore'>
  lane?: { name: string }
}

/** What a restore did. A new one takes the focus, which also keeps a second Enter from writing a second copy. */
export function Receipt({ of: carried, isNew }: { of: Carried; isNew: boolean }): JSX.Element {
  const { restored, lane } = carried
  const { receipt, warnings, drift } = restored
  const lines = receiptLines(restored)
  const missing = missingByKind(receipt).flat()
  const section = useRef<HTMLElement>(null)
  useLayoutEffect(() => {
    if (isNew) section.current?.focus()
  }, [carried])

  return (
    <section ref={section} class="card receipt" aria-label="Receipt" tabIndex={-1}>
      <header>
        <Icon name="check" />
        <h2>This session {outcomeWords(restored)}</h2>
      </header>
      <div>
        {lane ? (
          <>
            <p>
              It was started in the lane <strong>{lane.name}</strong>. To see it, run:
            </p>
            <Command label="Attach command" text={shellCommand(['handshake', 'attach', lane.name])} />
          </>
        ) : (
          <>
            <p>To carry on, run:</p>
            <Command label="Resume command" text={resumeLine(restored)} />
          </>
        )}
        <Warnings of={warnings} />
        {lines.length + missing.length > 0 && (
          <dl>
            {lines.map(([name, text]) => (
              <Fragment key={name + text}>
                {name && <dt>{name}</dt>}
                <dd>
                  <Prose text={text} />
                </dd>
              </Fragment>
            ))}
            {missing.length > 0 && <dt>Missing</dt>}
            {missing.map(({ what, command }) => (
              <dd key={what}>
                {what}
                {command && <Command label={`Command to add ${what}`} text={command} />}
              </dd>
            ))}
          </dl>
        )}
        {drift && hasDrifted(drift) && <Drifted drift={drift} />}
      </div>
    </section>
  )
}

function Drifted({ drift }: { drift: Drift }): JSX.Element {
  const { commits, commitCount } = drift
  return (
    <>
      <h3>Since the checkpoint</h3>
      {describeMoves(drift).map((move) => (
        <p key={move}>{move}</p>
      ))}
      <FirstOf label="Commits" items={commits}>
        {({ id, subject }) => (
          <p>
            <code class="muted">{id.slice(0, 7)}</code> {subject}
          </p>
        )}
      </FirstOf>
      {commitCount > commits.length && <p class="muted">and {count(commitCount - commits.length, 'more commit')}</p>}
      <DriftView drift={drift} />
    </>
  )
}
