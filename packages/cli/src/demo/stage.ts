import { spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { mkdtempSync, realpathSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type Environment, findExecutable } from '@handshake/core/environment'
import { writeAtomically } from '@handshake/core/files'
import { sampleFiles, sampleTranscript } from './sample.ts'

export interface Stage {
  root: string
  project: string
  env: Environment
}

/** A throwaway home with the sample in it. Its environment is built from nothing, so it leads to no real agent. */
export function setStage(outer: Environment): Stage {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'handshake-demo-')))
  const project = join(root, 'shop')
  const env = {
    HOME: root,
    PATH: join(root, 'bin'),
    HANDSHAKE_ADDR: '127.0.0.1:0',
    HANDSHAKE_NOTIFY: '0',
    TERM: outer.TERM,
    NO_COLOR: outer.NO_COLOR,
  }

  // Restoring writes Codex's own session file, which needs no Codex; the demo never launches it.
  writeAtomically(join(env.PATH, 'codex'), '#!/bin/sh\n', 0o755)
  const gitProgram = findExecutable('git', outer)
  if (gitProgram) symlinkSync(gitProgram, join(env.PATH, 'git'))
  const git = (...args: string[]): unknown =>
    spawnSync('git', ['-c', 'user.name=Demo', '-c', 'user.email=demo@example.com', ...args], { cwd: project, env })
  const writeFiles = (files: Record<string, string>): void => {
    for (const [name, content] of Object.entries(files)) writeAtomically(join(project, name), content, 0o644)
  }

  writeFiles(sampleFiles.committed)
  git('init', '-b', 'fix/logout')
  git('add', '.')
  git('commit', '-m', 'Add sessions')
  writeFiles(sampleFiles.changed)

  const sessionId = randomUUID()
  writeAtomically(join(root, '.claude', 'projects', 'shop', `${sessionId}.jsonl`), sampleTranscript(sessionId, project))
  return { root, project, env }
}
