import type { Prompt, Reply } from './dialect.ts'

export type Step =
  /** `until` repeats a reply till the model is sent that text. */
  | (Reply & { until?: string })
  /** The allowance is spent for good, for any agent that comes to this step. */
  | 'usage-limit'
  /** The agent that comes to this step is refused everything for so many milliseconds. Others get the next step. */
  | { limitFor: number }
  /** One request is turned away as too fast. */
  | 'throttle'

/** Runs as its request arrives. */
type LateStep = () => Step | Promise<Step>

export interface Script {
  /** Answers with these steps, one a request, while `cue` is the latest cue among the user's words. */
  on(cue: string, ...steps: (Step | LateStep)[]): void
  /** Sets the answer to requests that offer no tools, by which agents ask for titles and summaries. */
  aside(text: string): void
  next(prompt: Prompt): Step | Promise<Step>
}

/** Codex's screen asks for a title beside the first turn, quoting its prompt and offering tools. */
const TITLE_REQUEST = /^Generate a concise, single-line task title/

export function createScript(): Script {
  const scenes = new Map<string, (Step | LateStep)[]>()
  let aside = 'Login greeting'
  return {
    on(cue, ...steps) {
      scenes.set(cue, steps)
    },
    aside(text) {
      aside = text
    },
    next({ offersTools, entries }) {
      if (!offersTools || TITLE_REQUEST.test(entries.at(-1)?.text ?? '')) return { say: aside }
      const steps = entries
        .filter(({ kind }) => kind === 'user')
        .flatMap(({ text }) => [...scenes].filter(([cue]) => text.includes(cue)))
        .at(-1)?.[1]
      // Agents retry, and a limit outlasts their retries.
      const [step] = steps ?? []
      if (step === 'usage-limit') return step
      if (typeof step === 'object' && 'until' in step && step.until) {
        const { until } = step
        if (!entries.some(({ text }) => text.includes(until))) return step
        steps?.shift()
      }
      const due = steps?.shift() ?? { say: 'Understood.' }
      return typeof due === 'function' ? due() : due
    },
  }
}
