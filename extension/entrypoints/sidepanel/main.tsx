import { render } from 'preact';
import { Panel } from '../../panel/page/panel.tsx';

render(<Panel />, document.body);
