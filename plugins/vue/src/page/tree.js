/** @import { Instance, Kit } from './types' */

/**
 * The outline of the components from this one down, or of the whole document.
 * @this {Instance | Window}
 * @param {Kit} kit
 * @param {string | null} search
 */
function tree(kit, search) {
  const { outline, roots, childrenOf, nameOf, idOf } = kit;
  const { lines, nodes, notes } = outline(this instanceof Window ? roots() : [this], { childrenOf, nameOf, search });
  return { lines: lines.map((line, index) => `${line} ${idOf(nodes[index])}`), notes };
}
