import { appOf, appsOf, componentOf, withKit } from './page.mjs';
import script from './page/tree.js?text';
import { Failure, textBlock } from './reply.mjs';

/** @type {import('./pack.mjs').Tool} */
export const tree = {
  name: 'vue_tree',
  description: "Outline a Vue app's components, with ids. Like siblings are folded: ×200.",
  class: 'read',
  positionals: ['component'],
  properties: {
    component: { type: 'string', description: "Start here: a component's id, a ref or a CSS selector." },
    name: { type: 'string', description: 'List the components whose name holds this text.' },
  },

  /** @param {import('./tab.mjs').Tab} tab @param {{component?: string, name?: string}} args */
  run(tab, { component, name }) {
    const starts = component ? [componentOf(tab, component)] : appsOf(tab).map(({ frame }) => ({ frame }));
    const outlines = starts.flatMap((start) => {
      /** @type {{lines: string[], notes: string[]}} */
      const { lines, notes } = tab.call(start, withKit(script), name);
      const app = lines.length > 0 && appOf(tab, start.frame);
      return app ? [`${app.title}${app.development ? '' : ', a production build'}`, ...lines, ...notes] : [];
    });
    if (outlines.length > 0) return [textBlock(outlines)];
    throw new Failure('not-found', `no component's name holds ${JSON.stringify(name ?? '')}`, {
      arguments: { name: null },
    });
  },
};
