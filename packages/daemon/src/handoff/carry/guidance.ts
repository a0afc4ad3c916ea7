import type { CarriedGuidance, Guidance } from '../../model/guidance.ts'
import { code, fenced, paragraphs } from '../../model/markdown.ts'
import type { SavedMessage } from '../../model/session.ts'
import { oneLine, shorten } from '../../model/text.ts'
import { isSecretFile } from '../../system/agents/instruction-files.ts'
import { BYTES_A_TOKEN, partTokens, sum } from './tokens.ts'

const OPENING =
  "Earlier in this conversation the model was also given what follows. The user's instructions and skills still apply: follow them as if you had loaded them yourself. Mentioned files are as they were then."

const HEADINGS: Record<Guidance['kind'], string> = {
  instructions: 'Instructions from',
  skill: 'Skill',
  file: 'Mentioned file',
}

/** Less of a text than this says nothing. */
const LEAST_BYTES = 200
/** For a heading, a fence and the mark of a cut. */
const FRAME_BYTES = 90
const MAX_NAME = 300
/** A brief is a file, and some agents read no more than 50 KB of one at a time. */
const MAX_BYTES_IN_BRIEF = 32_000
/** As much as prompts may take, and the half of that which rules get however long the prompts are. */
const WORDS_SHARE = 0.8
/** A mentioned file can be read again, so files leave room for the replies. */
const FILES_SHARE = 0.25

export interface FittedGuidance {
  /** Without Handshake's mark. Empty when nothing is carried. */
  text: string
  listed: CarriedGuidance[]
}

/** The bytes of a budget that rules may take. They share the room for the user's own words with the prompts. */
export function roomForGuidance(messages: readonly SavedMessage[], tokens: number): number {
  const prompts = sum(messages.filter(({ role }) => role === 'user').map(({ parts }) => sum(parts.map(partTokens))))
  return Math.max((tokens * WORDS_SHARE) / 2, tokens * WORDS_SHARE - prompts) * BYTES_A_TOKEN
}

export function roomInBrief(tokens: number): number {
  return Math.min(MAX_BYTES_IN_BRIEF, (tokens * BYTES_A_TOKEN * WORDS_SHARE) / 2)
}

/** Instructions, then skills, then files. Within a kind, short texts stay whole and long ones are cut alike. */
export function fitGuidance(guidance: readonly Guidance[], bytes: number): FittedGuidance {
  const kept = new Map<Guidance, string>()
  const frameOf = ({ name }: Guidance): number => FRAME_BYTES + Buffer.byteLength(oneLine(name, MAX_NAME))
  const sizeOf = (each: Guidance): number => frameOf(each) + Buffer.byteLength(each.text)
  const ofKind = (kind: Guidance['kind']): Guidance[] => guidance.filter((each) => each.kind === kind)
  let left = bytes - OPENING.length

  function take(wanted: Guidance[], most: number): void {
    let room = Math.min(left, most)
    let least = 0
    const affordable = wanted.filter((each) => {
      least += Math.min(sizeOf(each), frameOf(each) + LEAST_BYTES)
      return least <= room
    })
    for (const [index, each] of affordable.sort((a, b) => sizeOf(a) - sizeOf(b)).entries()) {
      const share = Math.max(LEAST_BYTES, room / (affordable.length - index) - frameOf(each))
      const length = (share * each.text.length) / Buffer.byteLength(each.text)
      const text = shorten(each.text, Math.floor(length * 0.7), Math.floor(length * 0.3))
      const size = sizeOf({ ...each, text })
      kept.set(each, text)
      room -= size
      left -= size
    }
  }

  const open = (kind: Guidance['kind']) => ofKind(kind).filter(({ name }) => kind === 'skill' || !isSecretFile(name))
  take(open('instructions'), left)
  take(open('skill'), left)
  take(open('file'), bytes * FILES_SHARE)

  const ordered = [...ofKind('instructions'), ...ofKind('skill'), ...ofKind('file')].map((each) => {
    return { kind: each.kind, name: oneLine(each.name, MAX_NAME), text: kept.get(each), whole: each.text }
  })
  const sections = ordered.map(
    ({ kind, name, text }) => text && `## ${HEADINGS[kind]} ${code(name)}\n\n${fenced(text)}`,
  )
  return {
    text: kept.size > 0 ? paragraphs(OPENING, ...sections) : '',
    listed: ordered.map(({ kind, name, text, whole }) => {
      return { kind, name, carried: text === whole ? 'whole' : text ? 'shortened' : 'no' }
    }),
  }
}
