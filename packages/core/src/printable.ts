// biome-ignore-all lint/suspicious/noControlCharactersInRegex: removing them is this file's job

/** Escape sequences: CSI, the string kinds (OSC, DCS, APC, PM, SOS) with their payload, and the two-character ones. */
const SEQUENCES =
  /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|(?:\x1b[\]P_^X]|[\x90\x98\x9d-\x9f])[^\x07\x1b\x9c\n]*(?:\x07|\x1b\\|\x9c)|\x1b[ -/]*[0-~]/g
/** Control characters but tab and newline, and those that reorder text on screen. */
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g

/** Text that a terminal will only display. Everything from a transcript, a path or the daemon goes through here. */
export function clean(text: string): string {
  return text.replace(SEQUENCES, '').replace(CONTROLS, '')
}

/** JSON with the control characters that JSON.stringify lets through escaped too. */
export function safeJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(
    /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}
