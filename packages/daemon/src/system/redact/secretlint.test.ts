import { expect, test } from 'vitest'
import { HEX, seeded } from '../../../../../bench/redaction/samples.ts'
import { secretlintTokens } from './secretlint.ts'

const draw = seeded('secretlint')
const starting = (starts: string, rest: string): string[] => starts.split(' ').map((start) => start + rest)

const TOKENS: Record<string, string[]> = {
  '1password': [`ops_${btoa(JSON.stringify({ a: draw(101) }))}`],
  anthropic: [`sk-ant-api03-${draw(93)}AA`],
  databricks: [`dapi${draw(32, HEX)}`],
  docker: [`dckr_pat_${draw(27)}`],
  figma: [`figd_${draw(40)}`],
  github: [...starting('ghp_ gho_ ghu_ ghs_ ghr_', draw(36)), `github_pat_${draw(82)}`],
  gitlab: [`glpat-${draw(20)}`],
  grafana: [`glc_${draw(32)}`, `glsa_${draw(32)}_${draw(8, HEX)}`],
  groq: [`gsk_${draw(52)}`],
  'hashicorp-vault': [...starting('hvs. hvr.', draw(90)), `hvb.${draw(140)}`],
  huggingface: [`hf_${draw(34, 'abcXYZ')}`],
  linear: [`lin_api_${draw(40)}`],
  notion: [`ntn_${draw(11, '0123')}${draw(35)}`],
  npm: [`npm_${draw(36)}`],
  openai: [`sk-${draw(20)}T3BlbkFJ${draw(20)}`],
  sendgrid: [`SG.${draw(22)}.${draw(43)}`],
  shopify: starting('shppa_ shpca_ shpat_ shpss_', draw(32)),
  slack: starting('xoxb- xoxp- xapp- xoxa- xoxo- xoxr-', `${draw(12)}-${draw(24)}`),
  vercel: starting('vcp_ vci_ vca_ vcr_ vck_', draw(24)),
}

test.each(Object.entries(TOKENS))('the rule for %s runs on each way in which its tokens start', (provider, tokens) => {
  for (const token of tokens) expect(secretlintTokens(token)).toEqual([[token, `${provider}-token`]])
})
