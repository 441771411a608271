// The console as a user meets it. The parts share one server, so they are one file to the test runner.

import './parts/pictures.js';
import './parts/report.js';
import './parts/grid.js';
import './parts/failures.js';
import './parts/editor.js';
import './parts/catalog.js';
import './parts/dialogs.js';
