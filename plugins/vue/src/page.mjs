// Finding Vue in a tab, and running this pack's scripts beside it.

import outline from '../../../sdk/src/browser/outline.js?text';
import preview from '../../../sdk/src/browser/preview.js?text';
import kit from './page/kit.js?text';
import locate from './page/locate.js?text';
import { Failure, inline } from './reply.mjs';

/** @import { Frame, Subject, Tab } from './tab.mjs' */
/** @typedef {{frame: Frame, title: string, development: boolean}} App */

/** No HTML element has such a name, so an id is never taken for a selector. */
const ID = /^v\d+[a-z]{3}$/;

/** A script that is given the kit of page/kit.js before its own arguments. @param {string} script */
export const withKit = (script) =>
  `function (...given) { return (${script}).call(this, (${kit})(${preview}, ${outline}), ...given) }`;

/** The Vue of each frame that has one, and at least one. @param {Tab} tab @returns {App[]} */
export function appsOf(tab) {
  const apps = [...tab.answers((frame) => appOf(tab, frame))];
  if (apps.length > 0) return apps;
  const next = { tool: 'perceive', arguments: { target: tab.id } };
  throw new Failure('no-vue', 'no Vue 3 app is mounted in this page', next);
}

/** @param {Tab} tab @param {Frame} frame @returns {App | null} */
export function appOf(tab, frame) {
  const build = tab.call({ frame }, withKit('(kit) => kit.build()'));
  if (!build) return null;
  const place = frame.parent ? ` in the frame ${frame.url}` : '';
  return { frame, title: inline(`Vue ${build.version}${place}`), development: build.development };
}

/**
 * The component with that id, or the one whose template holds that element.
 * @param {Tab} tab
 * @param {string} name An id, a ref or a CSS selector.
 * @returns {Subject}
 */
export function componentOf(tab, name) {
  const isId = ID.test(name.trim());
  const [component] = isId
    ? tab.answers((frame) => tab.callForObject({ frame }, withKit('(kit, id) => kit.withId(id)'), name.trim()))
    : [tab.callForObject(tab.find(name), withKit(locate))];
  if (component) return component;
  // If there is no Vue at all, that is the thing to say.
  appsOf(tab);
  const cause = isId ? 'is no mounted component: ids end on unmount or reload' : 'is outside every Vue component';
  throw new Failure('not-found', `${inline(name)} ${cause}`, { tool: 'vue_tree', arguments: { target: tab.id } });
}
