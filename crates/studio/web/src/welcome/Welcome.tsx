import type { ReactNode } from "react";
import { askForNew } from "../shell/FileDialogs";
import { Button, Empty } from "../ui/controls";

export default function Welcome(): ReactNode {
  return (
    <Empty title="Drillmaster Studio">
      <div className="row">
        <Button onClick={() => askForNew("behavior")}>Draw a behavior</Button>
        <Button onClick={() => askForNew("scenario")}>Set up a scenario</Button>
      </div>
    </Empty>
  );
}
