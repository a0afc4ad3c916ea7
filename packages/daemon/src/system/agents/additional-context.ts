/** What a command hook prints to add to the model's context. Several agents share this form. */
export function asAdditionalContext(additionalContext: string, hookEventName = 'SessionStart'): string {
  return JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext } })
}
