const MOST_STAGGER_MS = 100;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/**
 * The extra time that the answer to a suspected early retry takes, unlike that of the exchanges near it. A hasty
 * client's next request moves with the answer, and that of another caller does not, which tells the two apart.
 */
export function staggerOf(exchange: number, latencyMs: number): number {
  return Math.min(2 * latencyMs, MOST_STAGGER_MS) * ((exchange * GOLDEN_RATIO) % 1);
}
