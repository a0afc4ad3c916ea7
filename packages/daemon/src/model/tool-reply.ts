/** Readable text, and the same as a value. Both are redacted on the way out. */
export interface ToolReply {
  text: string
  data: Record<string, unknown>
  /** The text holds stored material, and is handed over marked as a record rather than as instructions. */
  record?: boolean
  /** Handshake's own words on what to do next. They follow the record, outside its marks. */
  advice?: string
}
