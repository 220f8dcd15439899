// Stands in for `react-dom/client`, which React 17 lacks.
import { render } from 'react-dom';

export const createRoot = (container) => ({ render: (element) => render(element, container) });
