/** What a SessionStart command hook prints to add to the model's context. Several agents share this form. */
export function asAdditionalContext(additionalContext: string): string {
  return JSON.stringify({ hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext } })
}
