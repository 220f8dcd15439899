// The questions that a document's agent answers. build.rs joins these modules into one function.

import { adoptDispatcher, dispatcherLead } from './dispatcher.js';
import { inspect, locate } from './inspect.js';
import { outline } from './outline.js';
import { definitionName, definitions, owners } from './owners.js';
import { commitsOf, componentsOf, recorderStatus, startRecording, stopRecording } from './recorder.js';
import { parents, search, tree } from './tree.js';
import { takeUidRange } from './uids.js';

const QUESTIONS = {
  adoptDispatcher,
  commitsOf,
  componentsOf,
  definitionName,
  definitions,
  dispatcherLead,
  inspect,
  locate,
  outline,
  owners,
  parents,
  recorderStatus,
  search,
  startRecording,
  stopRecording,
  tree,
};

/**
 * Gives this document's agent, making it if there is none. One made at load has no number until it is first asked.
 * @param {string} key
 * @param {number} [number] The document's number within its tab.
 */
export function installAgent(key, number) {
  const symbol = Symbol.for(key);
  if (!(symbol in window)) {
    /** @param {number} given */
    const enrol = (given) => {
      takeUidRange(given);
      Reflect.get(window, symbol).number = given;
    };
    Object.defineProperty(window, symbol, { value: { ...QUESTIONS, enrol } });
  }
  const agent = Reflect.get(window, symbol);
  if (number !== undefined && agent.number === undefined) agent.enrol(number);
  return agent;
}
