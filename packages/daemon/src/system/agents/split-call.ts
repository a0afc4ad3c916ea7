import type { AnsweredCall } from '../../model/history.ts'
import type { Action } from '../../model/message.ts'
import { patchAsEdits } from '../../model/patch.ts'

/** For an agent without a patch tool: a patch becomes one call for each edit, where it can. Any other call stays one. */
export function splitCall({ id, action }: AnsweredCall): { id: string; action: Action | undefined }[] {
  const actions = (action?.kind === 'patch' && patchAsEdits(action.patch)) || [action]
  return actions.map((each, index) => ({ id: index === 0 ? id : `${id}_${index}`, action: each }))
}

export function patchCommand(patch: string): string {
  return `apply_patch <<'PATCH'\n${patch}\nPATCH`
}
