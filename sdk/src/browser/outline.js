/**
 * Indented lines for a tree of any size. Like siblings share a line, and the deepest levels are only counted.
 * @template Node
 * @param {Node[]} roots
 * @param {object} options
 * @param {(node: Node) => Node[]} options.childrenOf
 * @param {(node: Node) => string} options.nameOf
 * @param {string | null} [options.search] List the nodes whose name holds this, in place of the tree.
 * @returns {{lines: string[], nodes: Node[], notes: string[]}}
 */
function outline(roots, { childrenOf, nameOf, search }) {
  const [MOST_LINES, MOST_VARIANTS] = [80, 3];

  /** @typedef {{node: Node, name: string, shape: number, size: number, count: number, children: Branch[]}} Branch */
  /** @type {Map<string, number>} */
  const shapes = new Map();
  /** @type {{node: Node, name: string}[]} */
  const matches = [];

  /** @param {Node} node @returns {Branch} */
  function grow(node) {
    const name = String(nameOf(node))
      .slice(0, 100)
      .toWellFormed()
      .replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ');
    if (search && name.toLowerCase().includes(search.toLowerCase())) matches.push({ node, name });
    const children = childrenOf(node).map(grow);
    const key = `${name}\n${children.map(({ shape }) => shape)}`;
    const shape = shapes.get(key) ?? shapes.size;
    shapes.set(key, shape);
    return { node, name, shape, size: sizeOf(children), count: 1, children };
  }

  /** @param {Branch[]} branches */
  function sizeOf(branches) {
    return branches.reduce((sum, { size, count }) => sum + count * (1 + size), 0);
  }

  /** One branch for each shape, and only a few shapes for each name. @param {Branch[]} siblings */
  function fold(siblings) {
    /** @type {Map<number, Branch>} */
    const kept = new Map();
    /** @type {Map<string, number>} */
    const variants = new Map();
    for (const branch of siblings) {
      const [twin, seen] = [kept.get(branch.shape), variants.get(branch.name) ?? 0];
      if (twin) twin.count++;
      else if (seen < MOST_VARIANTS) {
        kept.set(branch.shape, { ...branch });
        variants.set(branch.name, seen + 1);
      }
    }
    return [...kept.values()];
  }

  const children = roots.map(grow);
  if (search) {
    const listed = matches.slice(0, MOST_LINES);
    const notes = matches.length > MOST_LINES ? [`These are the first ${MOST_LINES} of ${matches.length}.`] : [];
    return { lines: listed.map(({ name }) => name), nodes: listed.map(({ node }) => node), notes };
  }

  // Level by level, so that one deep branch does not use up the lines.
  const top = { children, size: sizeOf(children) };
  const opened = [top];
  for (const branch of opened) {
    branch.children = fold(branch.children).slice(0, MOST_LINES + 1 - opened.length);
    opened.push(...branch.children);
  }

  /** @type {ReturnType<typeof outline<Node>>} */
  const { lines, nodes, notes } = { lines: [], nodes: [], notes: [] };
  let isCut = false;
  /** @param {Branch} branch @param {number} depth */
  function print({ node, name, count, size, children }, depth) {
    const hidden = size - sizeOf(children);
    isCut ||= hidden > 0;
    lines.push(`${'  '.repeat(depth)}${name}${count > 1 ? ` ×${count}` : ''}${hidden ? ` +${hidden}` : ''}`);
    nodes.push(node);
    for (const child of children) print(child, depth + 1);
  }
  for (const branch of top.children) print(branch, 0);
  const unlisted = top.size - sizeOf(top.children);
  if (isCut) notes.push('+N counts components below that are not shown. Start there, or search by name.');
  if (unlisted) notes.push(`${unlisted} more components under other roots are not shown. Search by name.`);
  return { lines, nodes, notes };
}
