export function sumOf<Item>(items: Iterable<Item>, amountOf: (item: Item) => number = Number): number {
  let sum = 0;
  for (const item of items) sum += amountOf(item);
  return sum;
}

/** Adds to the list under a key, which is begun if there is none. */
export function addTo<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}
