import { Suspense, useMemo, useState } from 'react';
import { FIXED, Locale, Theme, awkward, products } from './data.js';
import { List } from './List.jsx';
import { Badge, Banner, Diagnostics, Field, Help, Hint, Legend, Login, Panel, Reviews, Toolbar } from './parts.jsx';

const STEADY = { theme: { accent: 'teal' }, style: { color: 'gray' }, handler() {} };

function useMatches(query) {
  return useMemo(() => products.filter(({ name }) => name.includes(query)), [query]);
}

function useSearch() {
  const [query, setQuery] = useState('');
  return { query, setQuery, matches: useMatches(query) };
}

const Steady = () => <i>Sale</i>;

export function Shop() {
  const { query, setQuery, matches } = useSearch();
  const Ribbon = () => <i>Sale</i>;
  return (
    <Locale.Provider value="en">
      <Theme.Provider value={FIXED ? STEADY.theme : { accent: 'teal' }}>
        <main>
          <Banner title="Shop" />
          <Badge />
          <Field value={query} onChange={setQuery} />
          <Toolbar onClear={FIXED ? STEADY.handler : () => setQuery('')} />
          <Legend style={FIXED ? STEADY.style : { color: 'gray' }} />
          {FIXED ? <Steady /> : <Ribbon />}
          <Panel heading="Tips" key={FIXED ? 'tips' : query}>
            <Hint text="Type to filter" />
          </Panel>
          <Help />
          <Login />
          <Diagnostics {...awkward} level={2} />
          <Suspense fallback={<Hint text="Loading" />}>
            <Reviews />
          </Suspense>
          <List items={matches} onPick={FIXED ? STEADY.handler : (id) => setQuery(String(id))} />
        </main>
      </Theme.Provider>
    </Locale.Provider>
  );
}
