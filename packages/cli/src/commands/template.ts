import type { Api } from '@handshake/daemon/api/operations/index'
import type { Register } from '../cli.ts'
import { clean, cleanLine } from '../terminal/clean.ts'
import { confirm } from '../terminal/confirm.ts'
import { type Column, printTable } from '../terminal/table.ts'

type Template = Api['template']['output']

const WARNING =
  "A template's `prepare`, variables and servers can run any program as you, and `copy` hands on your ignored files."

const columns: Column<Template>[] = [
  { heading: 'TEMPLATE', text: ({ name }) => name, style: () => 'cyan' },
  { heading: 'FROM', text: ({ source }) => source },
  { heading: 'STATE', text: stateOf },
  { heading: 'TOOL', text: ({ tool }) => tool ?? '-', dropped: 2 },
  { heading: 'MODE', text: ({ mode }) => mode ?? '-', dropped: 1 },
  { heading: 'DESCRIPTION', text: ({ description }) => description ?? '-', shrinksTo: 16 },
]

export const template: Register = (program, { connect, cwd, terminal }) => {
  const group = program.command('template').description('list, show and approve the templates for lanes')

  function noteObstacles(templates: Template[]): void {
    for (const problem of new Set(templates.flatMap(({ problems }) => problems))) terminal.note(clean(problem))
    if (templates.some((each) => stateOf(each) === 'unapproved'))
      terminal.note(terminal.paint('dim', "`handshake template approve` reviews the project's templates."))
  }

  group
    .command('ls', { isDefault: true })
    .description("list your templates and this project's")
    .option('--json', 'print JSON')
    .action(async ({ json }) => {
      const templates = await (await connect()).get('templates', { cwd })
      if (json) return terminal.json(templates)
      if (templates.length === 0)
        return terminal.print("No templates. They go in ~/.handshake/templates/ or a project's .handshake/templates/.")
      await printTable(terminal, columns, templates)
      noteObstacles(templates)
    })

  group
    .command('show')
    .description('print a template with all that it inherits')
    .argument('<name>', 'its name in `template ls`')
    .option('--json', 'print JSON')
    .action(async (name, { json }) => {
      const found = await (await connect()).get('template', { cwd, name })
      if (json) return terminal.json(found)
      terminal.print(describe(found))
      noteObstacles([found])
    })

  group
    .command('approve')
    .description("read this project's templates, and allow their use")
    .argument('[name]', 'only this template and its parents')
    .option('-y, --yes', 'do not ask')
    .option('--json', 'print JSON')
    .action(async (name, { yes, json }) => {
      const client = await connect()
      const files = await client.get('unapproved-templates', { cwd, name })
      if (files.length === 0)
        return json ? terminal.json({ approved: [] }) : terminal.print('Nothing here awaits approval.')
      for (const { file, text } of files)
        terminal.note(`${terminal.paint('cyan', cleanLine(file))}\n${revealed(text).trimEnd()}\n`)
      terminal.note(WARNING)
      const agreed = await confirm(terminal, 'Approve?', yes)
      if (!agreed) return terminal.note('Nothing was approved.')
      const result = await client.post('approve-templates', { cwd, files })
      if (json) terminal.json(result)
      else terminal.print(cleanLine(`Approved ${result.approved.map((each) => each.name).join(', ')}.`))
    })
}

function stateOf({ problems, approved }: Template): string {
  if (problems.length > 0) return 'invalid'
  return approved ? 'ready' : 'unapproved'
}

function describe(found: Template): string {
  const { name, description, file, tool, mode, tags, mcp, copy, prepare, env } = found
  const fields = { name, description, file, state: stateOf(found), extends: found.extends, tool, mode }
  return [
    ...Object.entries({ ...fields, tags: tags.join(', '), mcp: mcp.join(', '), copy: copy.join(', ') }),
    ...(prepare?.trim().split('\n') ?? []).map((line) => ['prepare', line] as const),
    ...Object.entries(env).map(([variable, value]) => ['env', `${variable}=${value}`] as const),
  ]
    .flatMap(([label, value]) => (value ? cleanLine(revealed(`${label.padEnd(13)}${value}`)) : []))
    .join('\n')
}

/** Spells out what is invisible. `clean` would drop a whole escape sequence, and with it any setting inside one. */
function revealed(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)
}
