export function percentile(values, percent) {
  const sorted = Float64Array.from(values).sort();
  return sorted[Math.max(0, Math.ceil((sorted.length * percent) / 100) - 1)];
}

export const median = (values) => percentile(values, 50);

/** Milliseconds that it takes. */
export async function timed(action) {
  const started = performance.now();
  await action();
  return performance.now() - started;
}

/** The CPU time that a service spends during an action, and how far its memory rises. */
export async function costOf(service, action) {
  service.resetPeakMemory();
  const before = { ms: service.cpuMs(), mb: service.memoryMb() };
  const result = await action();
  return { ms: service.cpuMs() - before.ms, mb: service.peakMemoryMb() - before.mb, result };
}
