import { forwardRef, lazy, memo, useContext, useEffect, useRef, useState } from 'react';
import { createPortal } from 'react-dom';
import { Locale, SUSPENDED, Theme } from './data.js';

export const Banner = memo(function Banner({ title }) {
  return <h1>{title}</h1>;
});

export const Badge = memo(function Badge() {
  return <small lang={useContext(Locale)}>{useContext(Theme).accent}</small>;
});

export const Field = forwardRef(function Field({ value, onChange }, ref) {
  return <input id="search" aria-label="Search" ref={ref} value={value} onChange={(event) => onChange(event.target.value)} />;
});

export const Toolbar = memo(function Toolbar({ onClear }) {
  return <button onClick={onClear}>Clear</button>;
});

export const Legend = memo(
  function Legend({ style }) {
    const [text] = useState('In stock');
    return <p id="legend" style={style}>{text}</p>;
  },
  (before, after) => before.style === after.style,
);

export function Panel({ heading, children }) {
  return (
    <section>
      <h2>{heading}</h2>
      {children}
    </section>
  );
}

export function Hint({ text }) {
  return <em className="hint">{text}</em>;
}

function useToggle() {
  const [on, setOn] = useState(false);
  return [on, () => setOn(!on)];
}

export function Help() {
  const renders = useRef(0);
  const [open, toggle] = useToggle();
  window.helpRenders = renders;
  renders.current++;
  useEffect(() => {
    window.helpEffects = (window.helpEffects ?? 0) + 1;
  });
  return (
    <aside>
      <button id="help" onClick={toggle}>Help</button>
      {open && createPortal(<Popup />, window.popupContainer ?? document.getElementById('overlay'))}
    </aside>
  );
}

function Popup() {
  return <p id="popup" dangerouslySetInnerHTML={{ __html: '<u id="raw">Search by name</u>' }} />;
}

export function Login() {
  const [typed, setTyped] = useState('');
  if (window.breakLogin) throw new Error('the login is broken');
  return <input id="pass" type="password" value={typed} onChange={(event) => setTyped(event.target.value)} />;
}

export function Diagnostics({ level }) {
  return <output>{level}</output>;
}

function Stars() {
  return <p id="reviews">Five stars</p>;
}

const load = () => new Promise((resolve) => (window.loadReviews = () => resolve({ default: Stars })));

export const Reviews = SUSPENDED ? lazy(load) : Stars;
