import { useState } from 'react';
import { api } from './api.js';

export function Search() {
  const [found, setFound] = useState([]);
  // The planted race: whichever answer comes last is shown.
  const search = ({ target }) => api(`search?q=${target.value}&_=${Date.now()}`).then(setFound);
  return (
    <search>
      <input type="search" aria-label="Find a tea" onChange={search} />
      <p data-testid="found">{found.join(', ')}</p>
    </search>
  );
}
