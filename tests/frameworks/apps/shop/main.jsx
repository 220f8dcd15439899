import { createRoot } from 'react-dom/client';
import { Counter } from './Counter.jsx';
import { Shop } from './Shop.jsx';

const mount = (element, container) => createRoot(container).render(element);

mount(<Shop />, document.getElementById('shop'));
mount(<Counter label="Visits" />, document.getElementById('counter'));
window.mountCounter = (label, container) => mount(<Counter label={label} />, container);
