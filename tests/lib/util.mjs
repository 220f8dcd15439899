import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const cleanUps = new Set();
process.on('exit', () => [...cleanUps].reverse().forEach((cleanUp) => cleanUp()));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

/** Runs `cleanUp` at exit, or earlier through the function that is returned. */
export function atExit(cleanUp) {
  const once = () => cleanUps.delete(once) && cleanUp();
  cleanUps.add(once);
  return once;
}

/** An empty folder that is removed at exit. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tabscope-')));
  atExit(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Signals a process, or with a negative id its group, unless it is gone already. */
export function kill(pid, signal = 'SIGKILL') {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

/** Asks until the answer is truthy, and gives it. */
export async function until(ask, what = String(ask), limitMs = 30_000) {
  const deadline = Date.now() + limitMs;
  for (;;) {
    const answer = await ask();
    if (answer) return answer;
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
    await sleep(20);
  }
}
