import type { ZodError } from 'zod'

const ISSUES_SHOWN = 3

/** What is wrong with some input, each fault under the key where it lies. */
export function describeIssues({ issues }: ZodError): string {
  return issues
    .slice(0, ISSUES_SHOWN)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message))
    .join('; ')
}
