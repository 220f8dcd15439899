import { useEffect, useState } from 'react';
import { api } from './api.js';
import { Total } from './Total.jsx';

export function Basket() {
  const [items, setItems] = useState([]);
  const [discount, setDiscount] = useState(0);
  const [problem, setProblem] = useState('');
  useEffect(() => void api('basket').then(setItems), []);

  const add = (name) => setItems(items.map((item) => (item.name === name ? { ...item, count: item.count + 1 } : item)));
  const apply = (event) => {
    event.preventDefault();
    api('coupon', { code: event.target.code.value, sentAt: Date.now() }).then(
      ({ percent }) => setDiscount(percent),
      () => setProblem('The coupon could not be checked'),
    );
  };
  return (
    <section aria-label="Basket">
      <ul>
        {items.map(({ name, count }) => (
          <li key={name}>
            <span>{name}</span> × {count} <button onClick={() => add(name)}>One more</button>
          </li>
        ))}
      </ul>
      <form onSubmit={apply}>
        <label>
          Coupon <input name="code" />
        </label>
        <button>Apply</button>
      </form>
      {problem && <p role="alert">{problem}</p>}
      <Total items={items} discount={discount} />
    </section>
  );
}
