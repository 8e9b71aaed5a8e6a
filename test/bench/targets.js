const atLeast = (measure, unit, floor, goal) => ({
  measure,
  unit,
  floor,
  goal,
  meets: (value, bound) => value >= bound,
});
const atMost = (measure, unit, floor, goal) => ({
  measure,
  unit,
  floor,
  goal,
  meets: (value, bound) => value <= bound,
});

/** What Retryscope must reach (the floor) and aims for (the goal), in the order of the table. */
export const TARGETS = {
  "forward-cpu": atLeast("CPU per forwarded request, better than mockttp rules by", "×", 3, 4),
  "inject-cpu": atLeast("CPU per injected answer, better than mockttp rules by", "×", 2, 2.5),
  "forward-rate": atLeast("Forwarded requests a second, against mitmproxy", "×", 8, 12),
  "forward-p99": atMost("p99 latency with 16 connections, against mockttp rules", "×", 0.5, 0.25),
  "window-throughput": atLeast("Throughput with the window open, against headless", "%", 60, 80),
  deadlines: atMost("CPU per request with 100,000 open deadlines, against none", "×", 1.3, 1.1),
  memory: atMost("Engine memory after 1,000,000 exchanges", "MB", 500, 300),
  download: atMost("Extra memory for a 1 GiB download", "MB", 150, 80),
  upload: atMost("Extra memory for a 1 GiB upload", "MB", 150, 80),
  "frame-p95": atMost("Work per frame at 100,000 exchanges and 1,000 a second, p95", "ms", 16, 8),
  "pixel-p95": atMost("From a request to its pixel, p95", "ms", 200, 100),
  filter: atMost("Filter 100,000 exchanges", "ms", 200, 100),
  open: atMost("Open 100,000 exchanges", "ms", 3000, 1500),
  export: atMost("Export 100,000 exchanges, slowest format", "ms", 5000, 2500),
  startup: atMost("`retryscope run -- true`, more than `node -e 0`", "ms", 500, 250),
  "idle-cpu": atMost("CPU of an idle window", "%", 2, 1),
  // The goal is the judge's default tolerance.
  stall: atMost("Slowest request of a capture while a session opens or exports", "ms", 100, 25),
};
