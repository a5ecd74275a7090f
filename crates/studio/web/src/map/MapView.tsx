import { type ReactElement, useEffect, useRef } from "react";
import { MapCanvas, type MapProps } from "./MapCanvas";
import { ViewButtons } from "./ViewButtons";

/** The scene from above, with military symbols. It fills its parent. */
export function MapView(props: MapProps): ReactElement {
  const canvas = useRef<HTMLCanvasElement>(null);
  const map = useRef<MapCanvas>(null);
  useEffect(() => {
    if (canvas.current) map.current ??= new MapCanvas(canvas.current, props);
    map.current?.show(props);
  });
  useEffect(
    () => () => {
      map.current?.dispose();
      map.current = null;
    },
    [],
  );
  return (
    <div className="map">
      <canvas ref={canvas} tabIndex={0} aria-label="Map" style={{ cursor: props.cursor }} />
      <ViewButtons onZoom={(it) => map.current?.zoom(it)} onFit={() => map.current?.fit()} />
      {props.children}
    </div>
  );
}

export default MapView;
