// One file, so that the traces are recorded once.
import './cases/reading.mjs';
import './cases/pages.mjs';
import './cases/causes.mjs';
import './cases/runs.mjs';
import './cases/copies.mjs';
