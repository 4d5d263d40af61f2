import "@fontsource-variable/inter/wght.css";
import "./styles/theme.css";
import "./styles/forms.css";
import "./ui/ui.css";
import "./ui/listings.css";
import "./ui/slider.css";
import { render } from "preact";
import { App } from "./app/App";

render(<App />, document.body);
