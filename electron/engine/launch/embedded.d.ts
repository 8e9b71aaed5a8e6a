/** See scripts/embed-plugin.ts. */
declare module "*?embedded" {
  export const bundled: string;
}
