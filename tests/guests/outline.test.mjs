// The SDK's outline.js, which the Angular and Vue packs share, on trees of any shape.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ROOT } from '../lib/index.mjs';

const outline = new Function(`return (${readFileSync(join(ROOT, 'sdk/src/browser/outline.js'), 'utf8')})`)();
const of = (roots) => outline(roots, { childrenOf: ([, ...children]) => children, nameOf: ([name]) => name });

test('a sibling that differs inside keeps its own line, and a name stays on one', () => {
  assert.deepEqual(of([['List', ['Row'], ['Row', ['Edi\ntor']], ['Row']]]).lines, [
    'List',
    '  Row ×2',
    '  Row',
    '    Edi tor',
  ]);
});

test('every node is shown or counted, in at most 80 lines', () => {
  let seed = 5;
  const below = (limit) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  for (let round = 0; round < 300; round++) {
    const names = 1 + below(40);
    const nodes = [['top']];
    for (let count = 1 + below(600); count > 0; count--) {
      const node = [`N${below(names)}`];
      nodes[below(1 + below(nodes.length))].push(node);
      nodes.push(node);
    }
    const { lines, notes } = of(nodes[0].slice(1));
    const copies = [];
    let total = parseInt(notes.find((note) => /^\d/.test(note)) ?? 0, 10);
    for (const line of lines) {
      const [, indent, count = 1, hidden = 0] = line.match(/^( *)N\d+(?: ×(\d+))?(?: \+(\d+))?$/);
      const depth = indent.length / 2;
      copies[depth] = (copies[depth - 1] ?? 1) * count;
      total += copies[depth] * (1 + Number(hidden));
    }
    assert.ok(lines.length <= 80);
    assert.equal(total, nodes.length - 1, lines.join('\n'));
  }
});
