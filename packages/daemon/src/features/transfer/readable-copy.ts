import { currentHandoff, type HandoffNeeds } from '../../handoff/gather.ts'
import { type MessageView, viewMessage, viewSession } from '../../history/sessions/view.ts'
import type { Session } from '../../model/session.ts'
import { knownSecrets } from '../../system/redact/known-secrets.ts'
import { redact } from '../../system/redact/redact.ts'
import { type readableFormats, render } from './readable.ts'

/** The text of a readable copy of a session, a piece at a time. */
export async function readableCopy(
  needs: HandoffNeeds,
  session: Session,
  format: (typeof readableFormats)[number],
  redacting: boolean,
): Promise<Iterable<string>> {
  const { conversation, handoff } = await currentHandoff(needs, session)
  const known = redacting ? knownSecrets(conversation) : undefined
  const clean = <T>(value: T): T => (redacting ? redact(value, known).value : value)
  function* messages(): Generator<MessageView> {
    for (const message of conversation.messages) yield clean(viewMessage(conversation.unabridge(message)))
  }
  return render[format]({ session: clean(viewSession(session)), handoff: clean(handoff), messages: messages() })
}
