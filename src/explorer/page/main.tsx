import { render } from 'preact';
import { Gallery } from './gallery.tsx';
import { ScenarioPage } from './scenario.tsx';
import { runView } from './state/player.ts';

const App = () => (runView.value.scenario === undefined ? <Gallery /> : <ScenarioPage />);

render(<App />, document.body.appendChild(document.createElement('div')));
