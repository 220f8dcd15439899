// See inside a running Vue app. These are the two exports of wit/pack.wit.

import { description, version } from '../package.json';
import { component } from './component.mjs';
import { Failure } from './reply.mjs';
import { Tab } from './tab.mjs';
import { tree } from './tree.mjs';
import { updates } from './updates.mjs';

/**
 * `Tool` in wit/shapes/manifest.rs, with the parts of its schema and its code. Each also takes `target`.
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} description
 * @property {string} [details]
 * @property {'read' | 'input'} class
 * @property {boolean} [destructive]
 * @property {string[]} positionals
 * @property {boolean} [last_takes_rest]
 * @property {Record<string, object>} properties
 * @property {string[]} [required]
 * @property {(tab: Tab, args: any) => import('./reply.mjs').Block[]} run
 */

const TOOLS = [tree, component, updates];
const TARGET = { type: 'string', description: 'Tab id. Default: the current tab.' };

export function describe() {
  return JSON.stringify({
    name: 'vue',
    version,
    description,
    instructions: 'Vue tools need no setup or reload. Start with vue_tree, or vue_component for an element on screen.',
    // Only the steps of `vue_updates` need the last two.
    needs: ['page_observe', 'page_script', 'page_interact', 'tools'],
    tools: TOOLS.map(({ properties, required, positionals, ...declared }) => ({
      ...declared,
      positionals: ['target', ...positionals],
      schema: { type: 'object', properties: { target: TARGET, ...properties }, required, additionalProperties: false },
    })),
  });
}

/** @param {string} name @param {string} json */
export function call(name, json) {
  try {
    const tool = TOOLS.find((each) => each.name === name);
    if (!tool) throw new Failure('not-found', `no tool ${name}`);
    const args = Object.fromEntries(Object.entries(JSON.parse(json)).filter(([, value]) => value !== null));
    return tool.run(new Tab(args.target), args);
  } catch (error) {
    // Anything else that is thrown would be a trap, which carries no words.
    throw Object(error).payload ?? { kind: 'pack-crashed', message: `the pack vue crashed: ${error}`, next: null };
  }
}
