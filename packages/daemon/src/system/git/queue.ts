/** Runs one job at a time in each repository, in the order of asking. */
export interface RepositoryQueue {
  run<T>(project: string, job: () => Promise<T>): Promise<T>
  /** Resolves once no job is left. */
  settled(): Promise<void>
}

export function createRepositoryQueue(): RepositoryQueue {
  const lastJobs = new Map<string, Promise<void>>()
  return {
    run(project, job) {
      const result = (lastJobs.get(project) ?? Promise.resolve()).then(job)
      const last = Promise.allSettled([result]).then(() => {
        if (lastJobs.get(project) === last) lastJobs.delete(project)
      })
      lastJobs.set(project, last)
      return result
    },
    async settled() {
      while (lastJobs.size > 0) await Promise.all(lastJobs.values())
    },
  }
}
