import { z } from 'zod'
import { againstNode } from '../floors.ts'
import type { Scenario } from './scenario.ts'

const Report = z.object({ rows: z.array(z.object({ tokens: z.record(z.string(), z.number()) })) })

/** It comes before the scenarios that add turns to the history, since it checks the total. */
export const usage: Scenario = async (stage) => {
  await stage.handshake(['sync'])
  const { rows } = Report.parse(JSON.parse(await stage.handshake(['usage', '--json'])))
  const counted = rows.flatMap(({ tokens }) => Object.values(tokens)).reduce((sum, each) => sum + each, 0)
  const spent = stage.history.files.reduce((sum, { tokens }) => sum + tokens, 0)
  if (counted !== spent) throw new Error(`usage counts ${counted} tokens, and the history spent ${spent}.`)
  return [{ name: 'usage', ...(await againstNode(stage, () => stage.handshake(['usage']))), target: { times: 2.2 } }]
}
