import { rules } from '@secretlint/secretlint-rule-preset-recommend'

/** The part of secretlint's rule interface that the rules below use. Its own runner is asynchronous; they are not. */
interface Rule {
  meta: { id: string }
  create(
    context: { createTranslator(): () => void; report(finding: { range: [number, number] }): void },
    options: object,
  ): { file(source: { content: string; filePath: string }): void }
}

// Left out: rules that need a file or a whole key, that report more or less than the secret, or that let a comment
// in the text turn scanning off.
const UNSUITED = ['aws', 'gcp', 'privatekey', 'basicauth', 'database-connection-string', 'filter-comments']

/** What every token that a rule finds starts with. A rule is costly to set up; one that is not named here always runs. */
const OPENINGS: Record<string, string> = {
  '1password': 'ops_',
  anthropic: 'sk-ant-',
  databricks: 'dapi',
  docker: 'dckr_pat_',
  figma: 'figd_',
  github: 'gh[pousr]_|github_pat_',
  gitlab: 'glpat-',
  grafana: 'glc_|glsa_',
  groq: 'gsk_',
  'hashicorp-vault': String.raw`hv[sbr]\.`,
  huggingface: 'hf_',
  linear: 'lin_api_',
  notion: 'ntn_',
  npm: 'npm_',
  openai: 'sk-',
  sendgrid: String.raw`SG\.`,
  shopify: 'shp(?:pa|ca|at|ss)_',
  slack: 'xox[bpaor]-|xapp-|://',
  vercel: 'vc[piark]_',
}

const preset: Rule[] = rules
const suited = preset
  .map((rule) => ({ rule, provider: rule.meta.id.replace('@secretlint/secretlint-rule-', '') }))
  .filter(({ provider }) => !UNSUITED.includes(provider))
  .map((each) => ({ ...each, opening: new RegExp(OPENINGS[each.provider] ?? '') }))
export const ANY_OPENING = new RegExp(suited.map(({ opening }) => opening.source).join('|'))

/** The provider tokens that secretlint's recommended rules find, as pairs of token and label. */
export function secretlintTokens(content: string): [string, string][] {
  const tokens: [string, string][] = []
  for (const { rule, provider, opening } of suited) {
    if (!opening.test(content)) continue
    const report = ({ range }: { range: [number, number] }): void => {
      tokens.push([content.slice(...range), `${provider}-token`])
    }
    // Without a path, the npm rule takes the text for a package.json.
    rule.create({ createTranslator: () => () => undefined, report }, {}).file({ content, filePath: 'session' })
  }
  return tokens
}
