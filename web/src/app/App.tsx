import { KeyRound } from "lucide-preact";
import { isLockedOut } from "../api/client";
import { Opening } from "../start/Opening";
import { Start } from "../start/Start";
import { Workbench } from "../study/Workbench";
import { Empty } from "../ui/states";
import { Bar } from "./Bar";
import { route } from "./route";
import "./app.css";

export function App() {
  const study = route.value;
  if (isLockedOut.value) {
    return (
      <>
        <Bar isPlain />
        <main class="grow">
          <Empty icon={KeyRound} title="This page needs the server's token">
            <p>
              Open the address that <code>ocula serve</code> printed. It changes each time that the
              server starts. Your studies are kept, and are listed there.
            </p>
          </Empty>
        </main>
      </>
    );
  }
  return (
    <>
      {study ? <Workbench key={study} id={study} /> : <Start />}
      <Opening />
    </>
  );
}
