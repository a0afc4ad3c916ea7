export type Provider = 'anthropic' | 'openai' | 'google'

/** The model that an agent would start with, as far as its settings tell. */
export interface TargetModel {
  name?: string
  /** Its context window, in tokens. */
  window?: number
  /** The longest answer that the agent asks for. Some servers count it against the window in advance. */
  answer?: number
  /** Only where the name does not tell. */
  provider?: Provider
  takesImages?: boolean
}

/** Gateways such as Bedrock and OpenRouter keep the maker's rules, so the model's name says more than the gateway's. */
export function providerOf({ name = '', provider }: TargetModel): Provider | undefined {
  if (/claude/i.test(name)) return 'anthropic'
  if (/gemini/i.test(name)) return 'google'
  return /(^|\/)(gpt-\d|o\d\b)/i.test(name) ? 'openai' : provider
}

/** Of the models that an agent may choose between, the one that is safe to count on. */
export function smallest(models: readonly TargetModel[]): TargetModel | undefined {
  return models.filter(({ window }) => window).sort((one, other) => (one.window ?? 0) - (other.window ?? 0))[0]
}
