// Every hook of React 19, and updates that come late or cost time in effects.
import * as React from 'react';
import { useFormStatus } from 'react-dom';
import { createRoot } from 'react-dom/client';

const Theme = Object.assign(React.createContext('light'), { displayName: 'Theme' });
const greeting = Promise.resolve('hello');
const store = { value: 1, listeners: new Set() };
const subscribe = (listener) => (store.listeners.add(listener), () => store.listeners.delete(listener));

function spend(milliseconds) {
  for (const until = performance.now() + milliseconds; performance.now() < until; );
}

function useStore() {
  const value = React.useSyncExternalStore(subscribe, () => store.value);
  React.useDebugValue(value, (shown) => `store at ${shown}`);
  return value;
}

function Everything() {
  const theme = React.use(Theme);
  const stored = useStore();
  const [, startTransition] = React.useTransition();
  const [sent, send] = React.useActionState((times) => times + 1, 0);
  const [optimistic] = React.useOptimistic('calm');
  const [count, add] = React.useReducer((sum, step) => sum + step, 10);
  const ref = React.useRef('kept');
  const id = React.useId();
  const said = React.use(greeting);
  const { pending } = useFormStatus();
  const report = React.useEffectEvent(() => count);
  React.useInsertionEffect(() => {});
  React.useLayoutEffect(() => spend(3), [count]);
  React.useEffect(() => void (report(), spend(6)), [count]);
  React.useImperativeHandle(null, () => ({}));
  const late = React.useDeferredValue(count);
  const bump = () => ((store.value += 1), store.listeners.forEach((listener) => listener()));
  return (
    <p id={id} title={[theme, optimistic, ref.current, said, pending].join()}>
      <button id="add" onClick={() => add(1)}>Add</button>
      <button id="store" onClick={bump}>Store</button>
      <button id="send" onClick={() => startTransition(send)}>Send</button>
      <output>{[stored, sent, count, late].join()}</output>
    </p>
  );
}

createRoot(document.getElementById('root')).render(
  <React.StrictMode>
    <Theme value="dark">
      <React.Suspense>
        <Everything />
      </React.Suspense>
    </Theme>
  </React.StrictMode>,
);
