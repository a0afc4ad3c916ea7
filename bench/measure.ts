/** Milliseconds. */
export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

export function percentile(samples: number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * share) - 1] ?? Number.NaN
}

export function median(samples: number[]): number {
  return percentile(samples, 0.5)
}

/** Times a job and its floor in turns, so that whatever else the machine is doing slows both alike. */
export async function inTurns(
  more: (round: number) => boolean,
  job: () => unknown,
  floor: () => unknown,
): Promise<{ job: number[]; floor: number[] }> {
  const samples: Record<'job' | 'floor', number[]> = { job: [], floor: [] }
  for (let round = 0; more(round); round++) {
    samples.floor.push(await timed(floor))
    samples.job.push(await timed(job))
  }
  return samples
}

export async function until(holds: () => boolean | Promise<boolean>, timeout = 10_000): Promise<void> {
  const deadline = performance.now() + timeout
  while (!(await holds())) {
    if (performance.now() > deadline) throw new Error(`Still waiting after ${timeout} ms for ${holds}`)
    await new Promise((resolve) => setTimeout(resolve, 2))
  }
}
