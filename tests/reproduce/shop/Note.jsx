import { useState } from 'react';
import { api } from './api.js';

export function Note() {
  const [text, setText] = useState('');
  const [state, setState] = useState('');
  const save = () =>
    api('note', { text }).then(
      () => setState('Saved'),
      () => setState('Not saved'),
    );
  return (
    <section aria-label="Gift">
      <textarea aria-label="Gift note" value={text} onChange={({ target }) => setText(target.value)} />
      <button onClick={save}>Save note</button>
      <p data-testid="note-state">{state}</p>
    </section>
  );
}
