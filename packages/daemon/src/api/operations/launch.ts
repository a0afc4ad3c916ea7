import type { Home } from '@handshake/core/home'
import { z } from 'zod'
import { approve, templateHash, unapproved } from '../../features/launch/approval.ts'
import { describeTemplate, describeTemplates } from '../../features/launch/describe.ts'
import type { TemplateNeeds } from '../../features/launch/servers.ts'
import { chainOf, requireTemplateFile, templateFiles } from '../../features/launch/templates.ts'
import type { Config } from '../../model/config/config.ts'
import { modes as allModes } from '../../model/modes.ts'
import { AbsolutePath, operation } from './operation.ts'

const InProject = z.object({ cwd: AbsolutePath.optional().describe('A directory of the project.') })

export const modes = operation({
  method: 'GET',
  summary: 'The modes, with their default tools and templates',
  input: z.object({}),
  run: (needs: { config(): Config }) =>
    allModes.map((mode) => {
      const { tool = null, template = null } = needs.config().modes[mode.name] ?? {}
      return { ...mode, tool, template }
    }),
})

export const templates = operation({
  method: 'GET',
  summary: "The user's templates and a project's",
  input: InProject,
  run: (needs: TemplateNeeds, { cwd }) => describeTemplates(needs, templateFiles(needs.home, cwd)),
})

export const template = operation({
  method: 'GET',
  summary: 'One template, with all that it inherits',
  input: InProject.extend({ name: z.string() }),
  run(needs: TemplateNeeds, { cwd, name }) {
    const files = templateFiles(needs.home, cwd)
    return describeTemplate(needs, files, requireTemplateFile(files, name))
  },
})

export const unapprovedTemplates = operation({
  method: 'GET',
  summary: "The text of a project's templates that await approval",
  input: InProject.extend({ name: z.string().optional().describe('Only this template and its parents.') }),
  run({ home }: { home: Home }, { cwd, name }) {
    const files = templateFiles(home, cwd)
    const wanted = name === undefined ? files : chainOf(files, requireTemplateFile(files, name))
    return unapproved(home, wanted)
      .filter((each) => 'value' in each)
      .map((each) => ({ name: each.name, file: each.file, text: each.text, hash: templateHash(each) }))
  },
})

export const approveTemplates = operation({
  method: 'POST',
  summary: "Approve a project's templates as they were shown",
  input: InProject.required().extend({ files: z.array(z.object({ file: AbsolutePath, hash: z.string() })) }),
  run: ({ home }: { home: Home }, { cwd, files }) => ({
    approved: approve(home, templateFiles(home, cwd), files).map(({ name, file }) => ({ name, file })),
  }),
})
