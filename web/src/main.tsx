import { render } from "preact";

render(<h1>Ocula</h1>, document.body);
