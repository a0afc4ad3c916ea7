// Commands and subagents that run in the background, and the notifications that end them.
import { z } from 'zod'
import type { Notice, ToolResult } from '../../../model/message.ts'
import { tagged } from '../tagged.ts'

const MAX_JOBS = 50
const STARTED = /^Background (?:shell started|agent launched successfully)\.\n(?:task_)?id: (\S+)/

export const Jobs = z.array(z.object({ id: z.string(), callId: z.string() }))
type Jobs = z.infer<typeof Jobs>

export function noteJob(jobs: Jobs, result: ToolResult): ToolResult {
  const id = STARTED.exec(result.output)?.[1]
  if (!id) return result
  jobs.push({ id, callId: result.callId })
  jobs.splice(0, jobs.length - MAX_JOBS)
  return { ...result, background: true }
}

export function endedJobs(jobs: Jobs, text: string): Notice[] {
  return text.split('<task-notification>').flatMap((notification): Notice | [] => {
    const [id, summary, result] = ['task-id', 'summary', 'result'].map((tag) => tagged(notification, tag))
    const callId = jobs.find((job) => job.id === id)?.callId
    const said = [summary, result].filter(Boolean).join('\n\n')
    return callId ? { type: 'notice', kind: 'finished', text: said, callId } : []
  })
}
