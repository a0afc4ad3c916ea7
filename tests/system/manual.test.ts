// The manual against the product, in both directions: it names all that exists, and nothing else.
import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { commands } from '../../packages/cli/src/program.ts'
import { createProgram } from '../../packages/cli/src/run.ts'
import { errorStatuses } from '../../packages/core/src/errors.ts'
import { createServer } from '../../packages/daemon/src/api/http/server.ts'
import { tools } from '../../packages/daemon/src/api/mcp/tools/index.ts'
import { operations } from '../../packages/daemon/src/api/operations/index.ts'
import { Posted } from '../../packages/daemon/src/history/capture/ingest.ts'
import { Config } from '../../packages/daemon/src/model/config/config.ts'

const ROOT = fileURLToPath(new URL('../..', import.meta.url))
const DOCS = readdirSync(join(ROOT, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`)
const PAGES = ['README.md', 'CONTRIBUTING.md', ...DOCS]
const FENCED = /^```.*?^```/gms

const read = (page) => readFileSync(join(ROOT, page), 'utf8')
const prose = (page) => read(page).replace(FENCED, '')
const captures = (text, pattern) => [...text.matchAll(pattern)].map(([, capture]) => capture)
const codeIn = (text) => captures(text, /`([^`]+)`/g)
const sorted = (names) => [...names].sort()
const entry = (name, parts) => `${name}: ${sorted(parts).join(' ')}`
const fieldsOf = (schema) => Object.keys(schema?.shape ?? {})

/** The cells of the rows of every table on a page whose first column has this heading. */
function rows(page, heading) {
  return captures(read(page), new RegExp(String.raw`^\| ${heading} \|.*\n.*\n((?:\|.*\n)+)`, 'gm'))
    .flatMap((table) => table.trim().split('\n'))
    .map((row) => row.split(/(?<!\\)\|/).slice(1, -1))
}

const program = createProgram(commands, {})
const subcommands = (command) =>
  command
    .createHelp()
    .visibleCommands(command)
    .filter((each) => command.commands.includes(each))
const leaves = (command) => (subcommands(command).length > 0 ? subcommands(command).flatMap(leaves) : [command])
const nameOf = (command) => (command.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name())

/** The command that a line runs, its flags in their long form, and what it has that the product lacks. */
function parse(line) {
  const words = line.replace(/"[^"]*"|'[^']*'/g, 'TEXT').match(/[^\s[\]]+/g)
  let command = program
  while (command.commands.length > 0 && /^[a-z]/.test(words[0] ?? '')) {
    const name = words.shift()
    command = command.commands.find((each) => [each.name(), ...each.aliases()].includes(name))
    if (!command) return { unknown: [name] }
  }
  const given = words
    .slice(0, words.includes('--') ? words.indexOf('--') : undefined)
    .filter((word) => /^--?\w/.test(word))
  const options = command.createHelp().visibleOptions(command)
  const longForm = (flag) => options.find(({ short, long }) => flag === short || flag === long)?.long
  return { command, flags: given.map(longForm), unknown: given.filter((flag) => !longForm(flag)) }
}

test('commands and their flags', () => {
  const documented = rows('docs/commands.md', 'Command')
    .flatMap(([usages]) => codeIn(usages))
    .map((usage) => {
      const { command, flags, unknown } = parse(usage)
      return unknown.length > 0 ? usage : entry(nameOf(command), flags)
    })
  // The page says once that commands take --json.
  const flagsOf = ({ options }) => options.map(({ long }) => long).filter((flag) => flag !== '--json')
  expect(sorted(documented)).toEqual(sorted(leaves(program).map((each) => entry(nameOf(each), flagsOf(each)))))
})

test('the examples on every page', () => {
  const examples = PAGES.flatMap((page) =>
    [...(read(page).match(FENCED) ?? []), ...codeIn(prose(page))]
      .flatMap((code) => captures(code, /(?<=^|[\s(])handshake ([^\n#|>)]*)/g))
      .filter((line) => line.trim())
      .map((line) => ({ page, line, unknown: parse(line).unknown })),
  )
  expect(examples).toContainEqual({ page: 'README.md', line: 'restore --agent codex --continue', unknown: [] })
  expect(examples.filter(({ unknown }) => unknown.length > 0)).toEqual([])
})

test('MCP tools and their arguments', () => {
  const documented = rows('docs/mcp.md', 'Tool')
    .flatMap(([calls]) => codeIn(calls))
    .map((call) => call.match(/\w+/g))
    .map(([name, ...fields]) => entry(name, fields))
  expect(sorted(documented)).toEqual(sorted(tools.map(({ name, input }) => entry(name, fieldsOf(input)))))
})

test('HTTP routes and their input', () => {
  const served = []
  const record = ({ method, url }) => {
    const input = url === '/ingest' ? Posted : operations[url.replace('/api/v1/', '')]?.input
    // /mcp hands every method to the SDK, and is used with POST.
    if (method !== 'HEAD') served.push(entry(`${Array.isArray(method) ? 'POST' : method} ${url}`, fieldsOf(input)))
  }
  const listen = ({ fastify }) => fastify.addHook('onRoute', record)
  subscribe('fastify.initialization', listen)
  createServer({}, 'token')
  unsubscribe('fastify.initialization', listen)

  const documented = rows('docs/http-api.md', 'Route').map(([route, input]) => entry(codeIn(route)[0], codeIn(input)))
  expect(sorted(documented)).toEqual(sorted(served))
})

test('settings and their defaults', () => {
  const settingsIn = ({ properties, additionalProperties: named, default: fallback }, key) => {
    const members = properties ?? (named?.properties && { NAME: named })
    if (!members) return [entry(key.join('.'), fallback === undefined ? [] : [JSON.stringify(fallback)])]
    return Object.entries(members).flatMap(([name, member]) => settingsIn(member, [...key, name]))
  }
  const documented = rows('docs/configuration.md', 'Key').flatMap(([keys, fallback]) =>
    codeIn(keys).map((key) => entry(key, codeIn(fallback))),
  )
  expect(sorted(documented)).toEqual(sorted(settingsIn(z.toJSONSchema(Config, { io: 'input' }), [])))
})

test('error codes and their statuses', () => {
  const documented = rows('docs/troubleshooting.md', 'Code').map(([code, status]) =>
    entry(codeIn(code)[0], [status.trim()]),
  )
  expect(sorted(documented)).toEqual(
    sorted(Object.entries(errorStatuses).map(([code, status]) => entry(code, [status]))),
  )
})

const linksOf = (page) => captures(prose(page), /(?:\]\(|src=")(?!\w+:)([^)"]+)/g)

test('links lead to a file, and to a heading in it', () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-')
  const resolves = (page, link) => {
    const [file, anchor] = link.split('#')
    const target = file ? join(dirname(page), file) : page
    if (!existsSync(join(ROOT, target))) return false
    return (
      !anchor ||
      captures(prose(target), /^#+ (.*)/gm)
        .map(anchorOf)
        .includes(anchor)
    )
  }
  const broken = PAGES.flatMap((page) =>
    linksOf(page).flatMap((link) => (resolves(page, link) ? [] : `${page}: ${link}`)),
  )
  expect(broken).toEqual([])
})

test('the README leads to every page', () => {
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(DOCS))
})
