import { type ReactElement, useEffect, useRef, useState } from "react";
import { Stage } from "./three/Stage";
import type { ViewProps } from "./types";
import { ViewButtons } from "./ViewButtons";

/** The scene with a free camera. It fills its parent. Load it lazily: three.js is large. */
export function View3d(props: ViewProps): ReactElement {
  const back = useRef<HTMLCanvasElement>(null);
  const front = useRef<HTMLCanvasElement>(null);
  const stage = useRef<Stage>(null);
  const [lacksWebGl, setLacksWebGl] = useState(false);
  useEffect(() => {
    try {
      if (back.current && front.current) {
        stage.current ??= new Stage(back.current, front.current, props);
      }
    } catch {
      setLacksWebGl(true);
    }
    stage.current?.show(props);
  });
  useEffect(
    () => () => {
      stage.current?.dispose();
      stage.current = null;
    },
    [],
  );
  if (lacksWebGl) {
    return (
      <div className="map">
        <p className="map-refusal" role="alert">
          The 3D view needs WebGL, which this browser has turned off or does not have. Turn on
          graphics acceleration in its settings, or use the 2D map, which shows the same things.
        </p>
      </div>
    );
  }
  return (
    <div className="map">
      <canvas ref={back} />
      <canvas ref={front} tabIndex={0} aria-label="3D view" />
      <p className="map-help">
        Drag to turn · right-drag or arrows to move · scroll to zoom · double-click to go close
      </p>
      <ViewButtons onZoom={(it) => stage.current?.zoom(it)} onFit={() => stage.current?.fit()} />
      {props.children}
    </div>
  );
}

export default View3d;
