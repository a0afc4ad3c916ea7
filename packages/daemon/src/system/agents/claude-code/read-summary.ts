import { withoutScratchpad } from '../../../model/scratchpad.ts'
import { withoutInjections } from './markup.ts'

export const SUMMARY_OPENING = /^This session is being continued from a previous conversation/

const ANALYSIS = /^(?:<analysis>|[#* ]{0,6}Analysis[:*]{0,3}$|[#* ]{0,6}Analysis\*{0,2}:)/im
const SUMMARY_LABEL = /^(?:<summary>|Summary:|[#*]{1,3} ?Summary[:*]{0,3}$)/gm
const FIRST_SECTION = /^[#* ]{0,6}1\. \**Primary Request/gm
const TRAILER =
  /\n(?=If you need specific details from before compaction|Please continue the conversation from where|Continue the conversation from where it left off|Recent messages are preserved verbatim)/

/** The summary itself, without the model's notes before it and the instructions that Claude Code wraps it in. */
export function summaryIn(text: string): string {
  const body = withoutInjections(text.replace(/^This session is being continued from .*\n+/, ''))
  const [whole = ''] = body.split(TRAILER, 1)
  const summary = withoutScratchpad(afterAnalysis(whole.trim()))
  return summary.replace(/^(?:Summary:|<summary>)\s*|<\/summary>$/g, '').trim() || text
}

/** The notes may hold a draft, or a `Summary:` of their own, so the summary starts at the label nearest to its first section. */
function afterAnalysis(text: string): string {
  const startsOf = (pattern: RegExp): number[] => [...text.matchAll(pattern)].map(({ index }) => index)
  const labels = startsOf(SUMMARY_LABEL)
  const sections = startsOf(FIRST_SECTION)
  const section = sections.find((index) => index > (labels[0] ?? 0))
  const start = (section === undefined ? labels[0] : labels.findLast((index) => index < section)) ?? sections.at(-1)
  return start && ANALYSIS.test(text.slice(0, start)) ? text.slice(start) : text
}
