import { type Random, times } from './random.ts'
import type { Text } from './text.ts'

export type Call =
  | { kind: 'read'; path: string; lines: string[] }
  | { kind: 'edit'; path: string; lines: string[]; before: string[]; after: string[] }
  | { kind: 'shell'; command: string; output: string; failed: boolean }

export interface Turn {
  prompt: string
  steps: { thought?: string; remark?: string; call: Call }[]
  reply: string
}

export interface Setting {
  random: Random
  id: string
  cwd: string
  /** The time of the next record. */
  clock(): string
}

/** One session in one agent's format. */
export interface Transcript {
  /** From the home folder. */
  path: string
  header: object[]
  records(turn: Turn): object[]
  /** The tokens of all its requests so far. */
  spent(): number
}

export function inventTurn(random: Random, text: Text, steps = random.between(0, 8)): Turn {
  const prose = (median: number): string => text.prose(random, random.skewed(median, 0.8))
  return {
    prompt: prose(25),
    steps: times(steps, () => ({
      thought: random.next() < 0.3 ? prose(50) : undefined,
      remark: random.next() < 0.5 ? prose(15) : undefined,
      call: inventCall(random, text),
    })),
    reply: prose(90),
  }
}

function inventCall(random: Random, text: Text): Call {
  const code = (median: number): string[] => text.code(random, Math.min(2000, random.skewed(median, 0.9)))
  const path = text.path(random)
  const chance = random.next()
  if (chance < 0.35) return { kind: 'read', path, lines: code(70) }
  if (chance < 0.55) return { kind: 'edit', path, lines: code(100), before: code(5), after: code(8) }
  return {
    kind: 'shell',
    command: `${random.pick(['npm test --', 'git log --stat', 'npx tsc --noEmit', 'rg -n TODO'])} ${path}`,
    output: text.log(random, Math.min(350, random.skewed(10, 1.2))),
    failed: random.next() < 0.12,
  }
}

export function diffLines({ before, after }: { before: string[]; after: string[] }): string[] {
  return [...before.map((line) => `-${line}`), ...after.map((line) => `+${line}`)]
}
