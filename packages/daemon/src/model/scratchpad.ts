const THOUGHT = /^[ \t]*<(scratchpad|analysis|reasoning|think|thinking|thought)>.*?<\/\1>\s*/gims
/** Some providers put the opening tag into the prompt, so the reply has only the closing one. */
const UNOPENED = /^(?:.*?\n)??<\/think>\s*/s
const SNAPSHOT = /^<state_snapshot>.*<\/state_snapshot>/ms

/** A compaction's summary without the thinking that the model wrote around it. One that is all thinking stays. */
export function withoutScratchpad(summary: string): string {
  const rest = summary.replace(THOUGHT, '').replace(UNOPENED, '')
  return (SNAPSHOT.exec(rest)?.[0] ?? rest).trim() || summary.trim()
}
