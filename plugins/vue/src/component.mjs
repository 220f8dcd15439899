import { componentOf, withKit } from './page.mjs';
import script from './page/component.js?text';
import { Failure, jsonBlock } from './reply.mjs';
import { nested, plain } from './values.mjs';

/** @type {import('./pack.mjs').Tool} */
export const component = {
  name: 'vue_component',
  description: "Read a Vue component's props, state, file and parents, by its id or an element that it renders.",
  class: 'read',
  positionals: ['component'],
  required: ['component'],
  properties: {
    component: { type: 'string', description: "A component's id, a ref or a CSS selector." },
    path: { type: 'string', description: 'Open one value, such as setup.cart.items[0].' },
    offset: { type: 'integer', minimum: 0, description: 'At the path, skip this many items.' },
    unsafe_full: { type: 'boolean', description: 'Show masked values.' },
  },

  /** @param {import('./tab.mjs').Tab} tab @param {{component: string, path?: string, offset?: number}} args */
  run(tab, { component, path = '', offset = 0 }) {
    const steps = Array.from(path.matchAll(/\[(["'])(.*?)\1\]|[^.[\]]+/g), ([bare, , quoted]) => quoted ?? bare);
    if (offset > 0 && steps.length === 0) throw new Failure('invalid-arguments', '`offset` needs a `path`');
    const { about, values } = tab.call(componentOf(tab, component), withKit(script), steps, offset);
    if ('missing' in values) {
      const missing = JSON.stringify(steps.slice(0, values.missing + 1).join('.'));
      throw new Failure('not-found', `there is nothing at ${missing}`, { arguments: { path: null, offset: null } });
    }
    return [jsonBlock({ ...about, ...Object(nested(steps, values.names, plain(values.copy))) })];
  },
};
