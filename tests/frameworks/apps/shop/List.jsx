import { memo } from 'react';
import { ROW_MS } from './data.js';

export function List({ items, onPick }) {
  return (
    <ul>
      {items.map((item) => (
        <Row key={item.id} item={item} onSelect={onPick} />
      ))}
    </ul>
  );
}

const Row = memo(function Row({ item, onSelect }) {
  if (ROW_MS) for (const until = performance.now() + ROW_MS; performance.now() < until; );
  return (
    <li id={`row-${item.id}`} onClick={() => onSelect(item.id)}>
      <b>{item.name}</b>
    </li>
  );
});
