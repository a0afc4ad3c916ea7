/** Opens a prompt that is a plan which the user approved in an earlier session. */
export const PLAN_OPENING = 'Implement the following plan:\n\n'

export function planIn(prompt: string): string | undefined {
  return prompt.startsWith(PLAN_OPENING) ? prompt.slice(PLAN_OPENING.length) : undefined
}

/** A plan's first heading that names its subject, or else its first line of prose. */
export function planTitle(plan: string): string {
  const lines = plan.split('\n', 40).map((line) => line.slice(0, 400).trim())
  const names = lines.map((line) => line.replace(/^#+ */, '').replace(/^(\w+ )?plan *[:–—-] +/i, ''))
  const isGeneric = /^((implementation )?plan|context|overview|summary|background|problem|goal|-*):?$/i
  return names.find((name) => !isGeneric.test(name)) ?? 'Plan'
}
