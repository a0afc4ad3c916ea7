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

/** The provider tokens that secretlint's recommended rules find, as pairs of token and label. */
export function secretlintTokens(content: string): [string, string][] {
  const tokens: [string, string][] = []
  const preset: Rule[] = rules
  for (const rule of preset) {
    const provider = rule.meta.id.replace('@secretlint/secretlint-rule-', '')
    if (UNSUITED.includes(provider)) continue
    const report = ({ range }: { range: [number, number] }): void => {
      tokens.push([content.slice(...range), `${provider}-token`])
    }
    // Without a path, the npm rule takes the text for a package.json.
    rule.create({ createTranslator: () => () => undefined, report }, {}).file({ content, filePath: 'session' })
  }
  return tokens
}
