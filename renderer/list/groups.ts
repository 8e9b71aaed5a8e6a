import type { Mirror } from "../traffic/mirror";

export class Group<Item> {
  readonly items: Item[] = [];
  readonly endpoint: string;

  constructor(endpoint: string) {
    this.endpoint = endpoint;
  }
}

export type Entry<Item> = Item | Group<Item>;

/** A heading for each endpoint, in order of first use, with its items unless it is closed. */
export function groupByEndpoint<Item>(
  items: readonly Item[],
  mirror: Mirror,
  exchangeOf: (item: Item, mirror: Mirror) => number,
  closed: readonly string[],
): Entry<Item>[] {
  const groups: Group<Item>[] = [];
  for (const item of items) {
    const endpoint = mirror.endpointOf(exchangeOf(item, mirror));
    if (endpoint) (groups[endpoint.index] ??= new Group(endpoint.name)).items.push(item);
  }
  const entries: Entry<Item>[] = [];
  for (const group of groups.filter(Boolean)) {
    entries.push(group);
    if (!closed.includes(group.endpoint)) for (const item of group.items) entries.push(item);
  }
  return entries;
}
