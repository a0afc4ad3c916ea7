import { z } from 'zod'

const text = z.string()
const texts = z.array(text).readonly()
const Fields = z.record(text, z.union([z.boolean(), z.number(), text, texts]))
export type Fields = z.infer<typeof Fields>

/** Hooks in a JSON file, laid out as `hooks.<event>[].hooks[]`. */
const CommandHooks = z.object({
  kind: z.literal('command-hooks'),
  path: text,
  argv: texts,
  /** For each event, the fields that its handler has beside `type` and `command`. */
  events: z.record(text, z.record(text, z.union([z.boolean(), z.number(), text]))),
  /** What the agent puts up with beyond plain JSON. */
  tolerates: z.array(z.enum(['bom', 'comments'])),
  /** The top-level setting with which a user turns all hooks off. */
  offSwitch: text.optional(),
  /** The handlers stand in `hooks.<event>[]` themselves, in a file that states this `version`. */
  flatVersion: z.number().optional(),
  /** The agent may append the payload to the command as a here-document. */
  hereDocument: z.boolean().optional(),
})
export type CommandHooks = z.infer<typeof CommandHooks>

/** Hooks in a YAML file, laid out as `hooks.<event>[]`, whose commands run without a shell. */
const YamlHooks = z.object({
  kind: z.literal('yaml-hooks'),
  path: text,
  argv: texts,
  events: texts,
  /** Seconds. Only written with a new hook, so the user may change it. */
  timeout: z.number(),
})
export type YamlHooks = z.infer<typeof YamlHooks>

/** Handshake's entry among the MCP servers of a settings file. The argv goes in `command`, or `command` and `args`. */
const ServerEntry = z.object({
  kind: z.literal('server-entry'),
  path: text,
  format: z.enum(['json', 'jsonc', 'toml', 'yaml']),
  /** The key path of the object that holds the servers by name. */
  under: texts,
  /** Kept up to date. Fields that the user adds beside them stay. */
  fields: Fields,
  /** Only written with a new entry, so the user may change them. */
  defaults: Fields.optional(),
})
export type ServerEntry = z.infer<typeof ServerEntry>

/** A whole file of Handshake's, such as a plugin. `purpose` says so in a word or two, and `content` holds `OWN_FILE_MARK`. */
const OwnFile = z.object({ kind: z.literal('own-file'), path: text, purpose: text, content: text })
export type OwnFile = z.infer<typeof OwnFile>

/** Aliases in a shell's startup file, with which each of these programs starts through `handshake run`. */
const ShellAliases = z.object({
  kind: z.literal('shell-aliases'),
  path: text,
  syntax: z.enum(['sh', 'fish']),
  programs: texts,
})
export type ShellAliases = z.infer<typeof ShellAliases>

/** One thing added to one file. Plain JSON, because it is recorded for `uninstall`. Each kind has an `Editor`. */
export const Addition = z.discriminatedUnion('kind', [CommandHooks, ServerEntry, OwnFile, YamlHooks, ShellAliases])
export type Addition = z.infer<typeof Addition>
