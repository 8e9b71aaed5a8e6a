/* An audit stores a session for each run of the command. Their titles set them apart from captures. */

export function auditRunTitle(key: string, command: string): string {
  return `Audit (${key}): ${command}`;
}

export function isAuditRunTitle(title: string): boolean {
  return title.startsWith("Audit (");
}
