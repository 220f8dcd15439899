import { memo, useState } from 'react';
import { createRoot } from 'react-dom/client';

const PRODUCTS = Array.from({ length: 120 }, (_, id) => ({ id, name: `Hat ${id + 1}`, cents: 900 + id * 25 }));

function Shop() {
  const [query, setQuery] = useState('');
  const [inCart, setInCart] = useState(0);
  return (
    <main>
      <Heading title="Hat shop" />
      <Cart count={inCart} onAdd={() => setInCart(inCart + 1)} />
      <input id="search" aria-label="Search" value={query} onChange={(event) => setQuery(event.target.value)} />
      <ul>
        {PRODUCTS.filter(({ name }) => name.toLowerCase().includes(query.toLowerCase())).map((product) => (
          <Row key={product.id} product={product} onSelect={() => setQuery(product.name)} />
        ))}
      </ul>
    </main>
  );
}

const Heading = memo(function Heading({ title }) {
  return <h1>{title}</h1>;
});

function Cart({ count, onAdd }) {
  return (
    <p>
      <button id="add" onClick={onAdd}>Add to cart</button> <output>{count} in the cart</output>
    </p>
  );
}

const Row = memo(function Row({ product, onSelect }) {
  // Stands in for costly formatting.
  for (const until = performance.now() + 0.5; performance.now() < until; );
  return <li onClick={onSelect}>{`${product.name}: $${(product.cents / 100).toFixed(2)}`}</li>;
});

createRoot(document.getElementById('root')).render(<Shop />);
