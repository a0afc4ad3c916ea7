// What was done to the tree, and what was left undone.

import { bullets, clip, code, fenced, paragraphs } from '../../model/markdown.ts'
import { ending } from '../../model/text.ts'
import type { Unfinished } from '../handoff.ts'
import type { Section } from './section.ts'

export const files: Section = {
  heading: 'Files Changed',
  body({ files }, scale, above) {
    const rest = files.map(code).filter((name) => !above.includes(name))
    return paragraphs(
      rest.length > 0 && rest.length < files.length && 'Besides those named above:',
      bullets(rest, 40, scale),
    )
  },
}

export const failure: Section = {
  heading: 'Last Failing Command',
  body: ({ lastFailure }, scale) =>
    lastFailure
      ? fenced(
          `$ ${clip(lastFailure.command, 600, scale)}\n${ending(lastFailure.output, Math.max(200, Math.floor(1300 * scale)))}`,
        )
      : '',
}

const UNFINISHED: Record<Unfinished['kind'], string> = {
  call: 'Call that gave no result, and may or may not have taken effect',
  background: 'Background command that has not reported back',
  subagent: 'Subagent that was still running',
}

export const unfinished: Section = {
  heading: 'Unfinished Work',
  body: ({ unfinished }, scale) =>
    bullets(unfinished.map(({ kind, text }) => `${UNFINISHED[kind]}: ${code(text)}`).reverse(), 20, scale),
}

export const git: Section = {
  heading: 'Git State',
  body({ git, sessionBranch }, scale) {
    const worked =
      sessionBranch && sessionBranch !== git?.branch && `The session worked on the branch ${code(sessionBranch)}.`
    if (!git) return worked || ''
    const placeOf = ({ branch, head }: Pick<typeof git, 'branch' | 'head'>): string =>
      `${branch ? `Branch ${code(branch)}` : 'Detached HEAD'} ${head ? `at ${head.slice(0, 10)}` : 'with no commits'}`
    const repositories = git.repositories?.map(
      (each) => `${code(each.path)} (${placeOf(each)}${each.operation ? `, in a ${each.operation}` : ''})`,
    )
    const place = repositories ? `Repositories worked in: ${repositories.join(', ')}` : placeOf(git)
    const tree = git.changeCount === 0 ? 'The working tree is clean.' : 'Uncommitted:'
    return paragraphs(
      worked,
      `${place}, as of ${git.at}.${git.operation ? ` A ${git.operation} is in progress.` : ''} ${tree}`,
      bullets(
        git.changes.map(({ path, state }) => `${code(path)} (${state})`),
        40,
        scale,
        git.changeCount,
      ),
      git.drift?.[0] &&
        `The tree has changed since the conversation last saw it, so read files again:\n\n${bullets(git.drift, 30, scale)}`,
    )
  },
}

export const branchWork: Section = {
  heading: 'Work on the Branch',
  body: ({ diffStat, defaultBranch, commits, commitCount }, scale) =>
    paragraphs(
      commitCount > 0 && `Commits since ${code(defaultBranch ?? '')}:`,
      bullets(
        commits.map(({ id, subject }) => `${id.slice(0, 7)} ${subject}`),
        20,
        scale,
        commitCount,
      ),
      diffStat && fenced(`$ git diff --stat HEAD\n${clip(diffStat, 3000, scale)}`),
    ),
}
