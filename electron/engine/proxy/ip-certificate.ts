import { createPrivateKey, KeyObject } from "node:crypto";
import * as x509 from "@peculiar/x509";
import type { CertificateAuthority } from "../ca";

const DAY_MS = 86_400_000;
const CA_ALGORITHM = { name: "RSASSA-PKCS1-v1_5", hash: "SHA-256" };

export async function issueIpCertificate(
  ca: CertificateAuthority,
  address: string,
): Promise<{ key: string; cert: string }> {
  const issuer = new x509.X509Certificate(ca.certPem);
  const caKey = new Uint8Array(createPrivateKey(ca.keyPem).export({ type: "pkcs8", format: "der" }));
  const keys = await crypto.subtle.generateKey({ name: "ECDSA", namedCurve: "P-256" }, true, ["sign"]);
  const certificate = await x509.X509CertificateGenerator.create({
    subject: [{ CN: [address] }],
    issuer: issuer.subjectName,
    notBefore: new Date(Date.now() - DAY_MS),
    notAfter: new Date(Date.now() + 44 * DAY_MS),
    publicKey: keys.publicKey,
    signingKey: await crypto.subtle.importKey("pkcs8", caKey, CA_ALGORITHM, false, ["sign"]),
    signingAlgorithm: CA_ALGORITHM,
    extensions: [
      new x509.SubjectAlternativeNameExtension([{ type: "ip", value: address }]),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      await x509.AuthorityKeyIdentifierExtension.create(issuer),
    ],
  });
  const key = KeyObject.from(keys.privateKey).export({ type: "pkcs8", format: "pem" }).toString();
  return { key, cert: certificate.toString("pem") };
}
