import { render } from 'preact';
import { Gallery } from './gallery.tsx';
import { runView } from './player.ts';
import { ScenarioPage } from './scenario.tsx';

const App = () => (runView.value.scenario === undefined ? <Gallery /> : <ScenarioPage />);

render(<App />, document.body.appendChild(document.createElement('div')));
