import { shellCommand } from '@handshake/core/shell'
import type { JSX } from 'preact'
import type { Rewinding } from '../../src/features/rewind/rewind.ts'
import type { TimelineEntry } from '../../src/history/checkpoints/timeline.ts'
import { asFailure, Failure, post } from '../data/api.ts'
import { useResource } from '../data/resource.ts'
import { choose, parseRoute, sessionLink } from '../shell/route.ts'
import { Command } from '../ui/command.tsx'
import { Icon } from '../ui/icon.tsx'
import { useAction } from './action.ts'
import { Button } from './button.tsx'
import { Dialog, useDialog } from './dialog.tsx'
import { Problem } from './notices.tsx'
import { Preview, shown } from './preview.tsx'
import { RewindPlan } from './rewind-plan.tsx'

const WORDS = {
  rewind: { question: 'Rewind the files?', verb: 'Rewind', done: 'The files are rewound' },
  undo: { question: 'Undo the rewind?', verb: 'Put the files back', done: 'The rewind is undone' },
}

export function RewindButton({
  entry: { id, kind, problem },
}: {
  entry: Pick<TimelineEntry, 'id' | 'kind' | 'problem'>
}): JSX.Element | null {
  const show = useDialog()
  if (problem) return null
  return (
    <Button look="link" press={() => show(<Rewind checkpoint={id} undoes={kind === 'undo'} />)}>
      {kind === 'undo' ? 'Undo this rewind' : 'Rewind files to here'}
    </Button>
  )
}

/** The timeline need not list it: it belongs to the rewound checkpoint's session, which for a fork is another thread's. */
export function LastRewind({ undo }: { undo: string }): JSX.Element {
  const show = useDialog()
  return (
    <div class="callout last-rewind" data-tone="running">
      <Icon name="clock" />
      <p>
        The files from before the last rewind are saved as checkpoint <code>{undo}</code>.
      </p>
      <Button press={() => show(<Rewind checkpoint={undo} undoes />)}>Undo</Button>
    </div>
  )
}

function Rewind({ checkpoint, undoes }: { checkpoint: string; undoes: boolean }): JSX.Element {
  const show = useDialog()
  const preview = useResource(checkpoint, () => post('rewind', { checkpoint, dryRun: true }))
  const { busy, failure, result, run } = useAction<Rewinding>()
  const words = WORDS[undoes ? 'undo' : 'rewind']

  const undo = result?.undoCheckpoint
  if (undo) {
    const button = (
      <Button press={() => show(<Rewind key={undo} checkpoint={undo} undoes={!undoes} />)}>
        {undoes ? 'Rewind again' : 'Undo'}
      </Button>
    )
    return (
      <Dialog title={words.done} busy={false} dismiss="Close" buttons={button}>
        <RewindPlan of={result} />
        <p class="muted">
          What was replaced is saved as checkpoint <code>{undo}</code>.
        </p>
      </Dialog>
    )
  }

  const plan = shown(preview)
  const isIdle = plan?.changes.length === 0 && !plan.head && plan.warnings.length === 0
  const confirm = (): void =>
    run(() => post('rewind', { checkpoint, fingerprint: plan?.fingerprint }).catch(explainLostDaemon), {
      done: keepUndoInAddress,
      failed: preview.retry,
    })
  const button = (
    <Button look="primary" busy={busy} unavailable={!plan || isIdle} press={confirm}>
      {words.verb}
    </Button>
  )
  return (
    <Dialog title={words.question} busy={busy} buttons={button}>
      {failure?.message !== preview.failure?.message && <Problem of={failure} />}
      <Preview from={preview}>
        {(plan) =>
          isIdle && plan.leftAlone.length === 0 ? (
            <p role="status">The files are already as they were at this checkpoint.</p>
          ) : (
            <>
              <RewindPlan of={plan} />
              <p class="muted">
                The present is saved first, so this can be undone. The conversation, ignored files and anything outside
                the repository stay as they are.
              </p>
            </>
          )
        }
      </Preview>
      {preview.failure?.remedy?.includes('--dir') && (
        <Command label="Rewind command" text={shellCommand(['handshake', 'rewind', checkpoint, '--dir', 'DIR'])} />
      )}
    </Dialog>
  )
}

function keepUndoInAddress({ undoCheckpoint }: Rewinding): void {
  const route = parseRoute(location.hash)
  if (route.view === 'session') choose(sessionLink(route.id, { ...route, undo: undoCheckpoint ?? undefined }))
}

function explainLostDaemon(error: unknown): never {
  if (asFailure(error).status !== undefined) throw error
  throw new Failure(
    'No answer came, so the rewind may have stopped halfway.',
    'The next preview says if it did. Confirm that to finish it.',
  )
}
