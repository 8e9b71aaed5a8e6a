import { X509Certificate } from "node:crypto";
import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import type { DoctorCheck } from "../../core/contract";
import { DEFAULT_SETTINGS } from "../../core/settings";
import { messageOf } from "../../core/user-error";
import { loadCa } from "../ca";
import { Capture } from "../capture/capture";
import { PROBES } from "./probes";
import { runProbe } from "./run-probe";
import { askProxy } from "./running-proxy";
import { CHECK_URL, type LaunchTarget } from "./target";

function portCheck(port: number, found: Awaited<ReturnType<typeof askProxy>>): DoctorCheck {
  const name = "Port";
  if (found === "free")
    return { name, status: "ok", detail: port === 0 ? "a free one will be picked" : `${port} is free` };
  if (found !== "foreign") return { name, status: "ok", detail: `Retryscope is capturing on ${port}` };
  return {
    name,
    status: "failed",
    detail: `Another program is using ${port}. Stop it, or choose another port.`,
  };
}

async function caCheck(): Promise<DoctorCheck> {
  try {
    const { certFile, certPem } = await loadCa();
    const until = new Date(new X509Certificate(certPem).validTo).toISOString().slice(0, 10);
    return { name: "CA", status: "ok", detail: `valid until ${until} (${certFile})` };
  } catch (error) {
    return { name: "CA", status: "failed", detail: messageOf(error) };
  }
}

/** Checks the port and the CA, then sends a request from each installed client. `onCheck` hears of them in order. */
export async function runDoctor(options: {
  port: number;
  onCheck?: (check: DoctorCheck) => void;
}): Promise<DoctorCheck[]> {
  const checks: DoctorCheck[] = [];
  const add = (check: DoctorCheck): void => {
    checks.push(check);
    options.onCheck?.(check);
  };
  async function probeClients(target: LaunchTarget): Promise<void> {
    const limit = pLimit(availableParallelism());
    for (const check of PROBES.map((probe) => limit(runProbe, probe, target, CHECK_URL))) add(await check);
  }

  const found = options.port === 0 ? "free" : await askProxy(options.port);
  add(portCheck(options.port, found));
  const ca = await caCheck();
  add(ca);
  if (ca.status === "failed") {
    add({ name: "Clients", status: "skipped", detail: "they need a working CA" });
  } else if (typeof found === "object") {
    await probeClients(found);
  } else {
    const capture = await Capture.start({ settings: { ...DEFAULT_SETTINGS, port: 0, offline: true } });
    try {
      await probeClients(capture.target);
    } finally {
      await capture.discard();
    }
  }
  return checks;
}
