export function Total({ items, discount }) {
  // The planted bug: the count is left out. The tests fix it in a copy.
  const sum = items.reduce((total, item) => total + item.price, 0);
  return <output aria-label="Total">${sum * (1 - discount / 100)}</output>;
}
