// The explorer's page: a Preact application that shows the gallery or one scenario. What it shows is decided by a
// `View` (`../view.ts`), which is kept in the URL fragment, so a link reproduces it. Simulations run in web workers
// (`../worker/`), never on this thread.
// Read `scenario.tsx` next, for the layout. `state/` holds the signals and the calls to workers, `controls/` the inputs
// that change the view, and `panels/` the displays.

import { render } from 'preact';
import { Gallery } from './gallery.tsx';
import { ScenarioPage } from './scenario.tsx';
import { runView } from './state/player.ts';

const App = () => (runView.value.scenario === undefined ? <Gallery /> : <ScenarioPage />);

render(<App />, document.body.appendChild(document.createElement('div')));
