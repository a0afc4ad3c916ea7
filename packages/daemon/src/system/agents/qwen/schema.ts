import { z } from 'zod'
import { ContentPart } from '../gemini-parts.ts'
import { lenient, optionalFlag, optionalText } from '../lenient.ts'

const Content = z.object({ parts: z.array(ContentPart).default([]) })

const Telemetry = z.object({
  'event.name': z.string(),
  error_message: optionalText,
  error_type: optionalText,
  status_code: lenient(z.coerce.number()),
  subagent_name: optionalText,
  prompt_id: optionalText,
})
export type Telemetry = z.infer<typeof Telemetry>

/** What every line has. Those that hold no message are links in the chain too. */
export const Link = z.object({
  uuid: z.string(),
  parentUuid: lenient(z.string().nullable()),
  cwd: optionalText,
})

export const ChatRecord = Link.extend({
  type: z.string(),
  subtype: optionalText,
  provenance: optionalText,
  timestamp: optionalText,
  gitBranch: optionalText,
  model: optionalText,
  isSidechain: optionalFlag,
  forkedFrom: lenient(z.object({ sessionId: z.string() })),
  message: lenient(Content),
  toolCallResult: lenient(z.object({ status: optionalText })),
  systemPayload: z
    .object({
      displayText: optionalText,
      rawCommand: optionalText,
      phase: optionalText,
      sentToModel: optionalFlag,
      customTitle: optionalText,
      titleSource: optionalText,
      compressedHistory: lenient(z.array(Content.catch({ parts: [] }))),
      uiEvent: lenient(Telemetry),
    })
    .catch({}),
})
export type ChatRecord = z.infer<typeof ChatRecord>
