import { createHash } from "node:crypto";

const JKS_MAGIC = 0xfe_ed_fe_ed;
const JKS_VERSION = 2;
const TRUSTED_CERTIFICATE_ENTRY = 2;
const JKS_DIGEST_SALT = "Mighty Aphrodite";

function uint(value: number, bytes: 2 | 4): Buffer {
  const buffer = Buffer.alloc(bytes);
  buffer.writeUIntBE(value, 0, bytes);
  return buffer;
}

function ascii(text: string): Buffer {
  return Buffer.concat([uint(text.length, 2), Buffer.from(text)]);
}

/** A trust store in the JKS format, which every Java reads, even without its password. */
export function encodeKeyStore(certificates: Buffer[], password: string): Buffer {
  const creationTime = Buffer.alloc(8);
  const body = Buffer.concat([
    uint(JKS_MAGIC, 4),
    uint(JKS_VERSION, 4),
    uint(certificates.length, 4),
    ...certificates.flatMap((der, index) => [
      uint(TRUSTED_CERTIFICATE_ENTRY, 4),
      ascii(`ca-${index}`),
      creationTime,
      ascii("X.509"),
      uint(der.length, 4),
      der,
    ]),
  ]);
  const digest = createHash("sha1").update(Buffer.from(password, "utf16le").swap16()).update(JKS_DIGEST_SALT);
  return Buffer.concat([body, digest.update(body).digest()]);
}

/** What precedes a certificate and its 4 bytes of length: its type in JKS; its type and a wrapper in PKCS #12. */
const CERTIFICATE_MARKS = [
  { mark: ascii("X.509"), gap: 4 },
  { mark: Buffer.from("060a2a864886f70d01091601a082", "hex"), gap: 6 },
];

/** The certificates of a JDK's `cacerts`: JKS up to Java 17, then PKCS #12 without encryption. */
export function plainCertificatesIn(store: Buffer): Buffer[] {
  const found: Buffer[] = [];
  for (const { mark, gap } of CERTIFICATE_MARKS) {
    for (let at = store.indexOf(mark); at >= 0; at = store.indexOf(mark, at + 1)) {
      const start = at + mark.length + gap;
      if (start + 4 > store.length) break;
      const der = store.subarray(start, start + store.readUInt16BE(start - 2));
      if (der[0] === 0x30) found.push(der);
    }
  }
  return found;
}
