import type { JSX } from 'preact'

/** One of the daemon's sentences, in which backticks mark a command. */
export function Prose({ text }: { text: string }): JSX.Element {
  return <>{text.split(/`([^`]+)`/).map((piece, at) => (at % 2 ? <code key={at}>{piece}</code> : piece))}</>
}
