import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import tls from "node:tls";
import { generateCACertificate, getCA } from "mockttp/dist/util/certificates";
import { root } from "../../../scripts/setup/project.js";
import { Service } from "./service.js";

export const CLI = join(root, "out/main/cli.js");

/** A scratch folder, a CA, the upstream, and every process that a measurement starts. */
export class Rig {
  folder = mkdtempSync(join(tmpdir(), "retryscope-bench-"));
  caFile = join(this.folder, "ca.pem");
  caKeyFile = join(this.folder, "ca.key");
  /** The key and certificate of `localhost`, as JSON. */
  identityFile = join(this.folder, "localhost.json");
  /** No inherited proxy, trust or Node option reaches a process under test. */
  env = {
    PATH: process.env.PATH,
    HOME: this.folder,
    RETRYSCOPE_HOME: join(this.folder, "home"),
    ELECTRON_RUN_AS_NODE: "1",
    // mockttp's own option for this slows its forwarding 2.5 times, which would flatter Retryscope.
    NODE_EXTRA_CA_CERTS: this.caFile,
  };
  #services = [];

  static async open() {
    const rig = new Rig();
    process.once("exit", () => rig.#remove());
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
    const ca = await generateCACertificate();
    const { key, cert } = await (await getCA(ca)).generateCertificate("localhost");
    writeFileSync(rig.caFile, `${ca.cert}\n`);
    writeFileSync(rig.caKeyFile, `${ca.key}\n`);
    writeFileSync(rig.identityFile, JSON.stringify({ key, cert }));
    const upstream = rig.start([
      process.execPath,
      join(import.meta.dirname, "upstream.js"),
      rig.identityFile,
    ]);
    rig.upstream = JSON.parse(await upstream.ready);
    return rig;
  }

  start(command) {
    const service = new Service(command, this.env);
    this.#services.push(service);
    return service;
  }

  trust(caFile = this.caFile) {
    return tls.createSecureContext({ ca: readFileSync(caFile) });
  }

  /** Starts a proxy whose first line is `{proxy, caFile?, ...}`. The result has those, and `route()`. */
  async startProxy(command) {
    const service = this.start(command);
    const announced = JSON.parse(await service.ready);
    return Object.assign(service, announced, { route: this.routeThrough(announced) });
  }

  routeThrough({ proxy, caFile }) {
    const trust = this.trust(caFile);
    return (origin = this.upstream.cheap) => ({ proxy, trust, origin });
  }

  /** Stops all but the upstream. */
  async stopProxies() {
    await Promise.all(this.#services.splice(1).map((service) => service.stop()));
  }

  async close() {
    await Promise.all(this.#services.splice(0).map((service) => service.stop()));
  }

  /** Also after a crash or Ctrl+C. */
  #remove() {
    for (const service of this.#services) service.signal("SIGKILL");
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
