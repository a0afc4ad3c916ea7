/**
 * The low byte of each character, which a loop reads far faster than a string. ASCII is itself there, but other
 * characters may pass for it, so what is found must be confirmed in the text.
 */
export function lowBytesOf(text: string): Uint8Array {
  return Buffer.from(text, 'latin1')
}
