import { createHash, createPrivateKey, randomUUID, X509Certificate } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { messageOf, UserError } from "../core/user-error";
import { homeFolder, OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "./paths";

export interface CertificateAuthority {
  certFile: string;
  certPem: string;
  keyPem: string;
  /** Base64 SHA-256 of the public key, as Chromium wants it. */
  spki: string;
}

/** The CA cannot be used; renewing it is the remedy. */
export class CaError extends UserError {}

const caFolder = (): string => path.join(homeFolder(), "ca");

/** This installation's CA, made on first use. */
export async function loadCa(): Promise<CertificateAuthority> {
  const folder = caFolder();
  if (!existsSync(folder)) await createCa(folder);
  const certFile = path.join(folder, "ca.pem");
  const refuse = (problem: string): CaError =>
    new CaError(`The CA in ${folder} ${problem}. Make a new one with: retryscope ca renew`);
  let authority: CertificateAuthority, certificate: X509Certificate, keyMatches: boolean;
  try {
    const [certPem, keyPem] = await Promise.all([
      readFile(certFile, "utf8"),
      readFile(path.join(folder, "ca.key"), "utf8"),
    ]);
    certificate = new X509Certificate(certPem);
    keyMatches = certificate.checkPrivateKey(createPrivateKey(keyPem));
    const publicKey = certificate.publicKey.export({ type: "spki", format: "der" });
    authority = { certFile, certPem, keyPem, spki: createHash("sha256").update(publicKey).digest("base64") };
  } catch {
    throw refuse("is damaged or unreadable");
  }
  if (!keyMatches) throw refuse("has a key that does not match its certificate");
  if (Date.parse(certificate.validTo) < Date.now()) throw refuse(`expired on ${certificate.validTo}`);
  return authority;
}

export async function renewCa(): Promise<CertificateAuthority> {
  await rm(caFolder(), { recursive: true, force: true });
  return loadCa();
}

/** The folder appears whole or not at all, so two first starts at once end up with the same CA. */
async function createCa(folder: string): Promise<void> {
  const { generateCa } = await import("./proxy/mockttp");
  const { cert, key } = await generateCa(`Retryscope CA ${randomUUID().slice(0, 8)}`);
  let draft: string | undefined;
  try {
    await mkdir(homeFolder(), OWNER_ONLY_FOLDER);
    draft = await mkdtemp(`${folder}-`);
    await writeFile(path.join(draft, "ca.key"), key, OWNER_ONLY_FILE);
    // Without a final newline, the certificate breaks any bundle that it is appended to.
    await writeFile(path.join(draft, "ca.pem"), `${cert.trimEnd()}\n`);
    await rename(draft, folder);
  } catch (error) {
    if (draft) await rm(draft, { recursive: true, force: true });
    if (existsSync(folder)) return;
    throw new UserError(
      `Cannot store a CA (${messageOf(error)}). Set RETRYSCOPE_HOME to a folder that you can write to.`,
    );
  }
}
