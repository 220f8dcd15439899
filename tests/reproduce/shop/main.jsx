import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { Basket } from './Basket.jsx';
import { Note } from './Note.jsx';
import { Search } from './Search.jsx';

createRoot(document.getElementById('root')).render(
  <StrictMode>
    <main>
      <h1>Tea shop</h1>
      <Search />
      <Basket />
      <Note />
    </main>
  </StrictMode>,
);
