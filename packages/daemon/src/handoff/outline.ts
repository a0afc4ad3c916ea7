// Plans and summaries are cut section by section, since what matters in them is rarely at either end.

import { shorten, wholeHead } from '../model/text.ts'

const MARKDOWN_HEADING = /^(#{1,6}) \S/
const OTHER_HEADING =
  /^(\*\*[^*]{2,70}\*\*:?\s*$|\d+\. +(\*\*[^*]{2,70}\*\*|[A-Z][^:.]{2,50}:)|\s{0,4}<[a-z]+(_[a-z]+)+>)/
/** Too common to be taken for a heading, unless it names what is looked for. */
const LABEL = /^\s*(\d+\. |- )?\**[A-Z][\w /&-]{2,40}\**:\**\s*$/
const FENCE = /^\s*(```|~~~)/
const STILL_TO_DO = /pending|remaining|to-?dos?\b|next steps|in progress|open (tasks|items)|task_state|current_plan/i
const PROOF = /verif|acceptance|test plan|testing/i
const NEXT_STEP = /^\W*(\d+\W+)?(optional |immediate )?next step\b/i
const CUT = ' […]'
/** What the start of a section takes, with its heading. */
const START = 140
const LEAST = 30

export const cutPlan = (text: string, length: number): string =>
  cutSections(text, length, PROOF, (text.match(/^##+ /gm)?.length ?? 0) > 1)
export const cutSummary = (text: string, length: number): string => cutSections(text, length, STILL_TO_DO)

/** A summary without the one step that was next when it was written. */
export function withoutNextStep(summary: string): string {
  return sectionsOf(summary, NEXT_STEP)
    .filter((section) => !NEXT_STEP.test(section))
    .join('\n')
    .trimEnd()
}

/** Each with its heading. What lies under a `wanted` heading stays with it. */
function sectionsOf(text: string, wanted: RegExp, markdownOnly = false): string[] {
  const lines = text.split('\n')
  // A fence that is never closed would hide every heading after it.
  const fencesPair = lines.filter((line) => FENCE.test(line)).length % 2 === 0
  const sections: string[][] = []
  let fenced = false
  for (const line of lines) {
    if (fencesPair && FENCE.test(line)) fenced = !fenced
    const open = sections.at(-1)
    const heading = open?.[0] ?? ''
    const isOther = !markdownOnly && (OTHER_HEADING.test(line) || isTitled(line, wanted))
    const starts = !fenced && (MARKDOWN_HEADING.test(line) || isOther)
    if (!open || (starts && !(isTitled(heading, wanted) && isUnder(line, heading)))) sections.push([line])
    else open.push(line)
  }
  return sections.map((section) => section.join('\n'))
}

function isTitled(section: string, title: RegExp): boolean {
  const [line = ''] = section.split('\n', 1)
  const isHeading = [MARKDOWN_HEADING, OTHER_HEADING, LABEL].some((shape) => shape.test(line))
  return isHeading && !line.startsWith('# ') && title.test(line.split(':', 1)[0] ?? '')
}

/** A deeper heading, or a numbered item that does not count on from the heading. */
function isUnder(line: string, heading: string): boolean {
  const depthOf = (text: string): number => MARKDOWN_HEADING.exec(text)?.[1]?.length ?? Number.POSITIVE_INFINITY
  const numberOf = (text: string): number => Number.parseInt(text, 10)
  return depthOf(line) > depthOf(heading) || numberOf(line) < numberOf(heading)
}

/** Every section gets its start, then the wanted ones the rest of theirs, and the others share what is left. */
function cutSections(text: string, length: number, wanted: RegExp, markdownOnly = false): string {
  if (text.length <= length) return text
  const all = sectionsOf(text, wanted, markdownOnly).map((text) => ({
    text,
    room: 0,
    isWanted: isTitled(text, wanted),
  }))
  const crowded = all.length * LEAST > length
  const sections = crowded ? all.filter(({ isWanted }, index) => isWanted || index === 0) : all
  if (sections.length < 2 || sections.length * LEAST > length) return shorten(text, length * 0.7, length * 0.3)

  let left = length - sections.length * (CUT.length + 1)
  function share(among: typeof sections, amount: number): void {
    const lack = ({ text, room }: (typeof sections)[number]): number => text.length - room
    let rest = amount
    for (const [index, section] of among.toSorted((a, b) => lack(a) - lack(b)).entries()) {
      const given = Math.min(lack(section), Math.floor(rest / (among.length - index)))
      section.room += given
      rest -= given
      left -= given
    }
  }
  const first = sections.filter(({ isWanted }) => isWanted)
  share(first, left / 4)
  share(sections, Math.min(left, sections.length * START))
  share(first, left)
  share(sections, left)
  return sections.map(({ text, room }) => (room < text.length ? startOf(text, room) + CUT : text)).join('\n')
}

/** Cut between words: ending on a whole line could leave only the heading. */
function startOf(section: string, length: number): string {
  return section.slice(0, wholeHead(section.slice(0, length + 1).replaceAll('\n', ' '), length).length).trimEnd()
}
