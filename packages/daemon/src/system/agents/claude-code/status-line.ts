import { z } from 'zod'
import type { UsageWindow } from '../../../model/status.ts'
import { lenient } from '../lenient.ts'

const Window = lenient(z.object({ used_percentage: z.number(), resets_at: z.number() }))
const Input = z.object({ rate_limits: z.object({ five_hour: Window, seven_day: Window }) })
const MINUTES: Record<string, number> = { five_hour: 5 * 60, seven_day: 7 * 24 * 60 }

/** Only a subscription has them, from a session's first reply on. Neither transcripts nor hooks do. */
export function statusLineWindows(input: unknown): UsageWindow[] {
  return Object.entries(Input.safeParse(input).data?.rate_limits ?? {}).flatMap(([name, window]) =>
    window
      ? { name, minutes: MINUTES[name], usedPercent: window.used_percentage, resetsAt: window.resets_at * 1000 }
      : [],
  )
}
