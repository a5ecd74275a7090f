/** The run on the map or in 3D. */

import { lazy, type ReactNode, Suspense, useEffect, useMemo, useRef, useState } from "react";
import { MapView } from "../map/MapView";
import type { Figure, MapPointer, Point, Sight } from "../map/types";
import { showMenu } from "../ui/menu";
import type { Ask } from "./dialogs/Dialogs";
import { interventions } from "./interventions";
import { canAct, type Frame } from "./model";
import type { Driver } from "./useDriver";
import type { Run } from "./useRun";

const View3d = lazy(() => import("../map/View3d"));

/** Milliseconds between two frames, beyond which figures jump and do not glide. */
const LONGEST_GLIDE = 2500;

interface Props {
  run: Run;
  is3d: boolean;
  follows: boolean;
  driver?: Driver;
  ask: Ask;
  /** Set while the user is to say where a new entity goes. */
  onPlace?: (position: Point) => void;
}

export function Ground({ run, is3d, follows, driver, ask, onPlace }: Props): ReactNode {
  const { frame, scene, selected, select } = run;
  const figures = useGliding(frame);
  const perceived = frame.subject?.circumstances?.perceived;
  const sight = useMemo((): Sight | undefined => {
    const contacts = perceived?.map(({ name, position: [x, y], age }) => ({
      name,
      x,
      y,
      inSight: age === null,
    }));
    return contacts && { contacts };
  }, [perceived]);

  function onPointer(pointer: MapPointer): boolean {
    if (onPlace && pointer.kind === "click") {
      onPlace(pointer.point);
      return true;
    }
    if (pointer.kind !== "context" || !canAct(frame.standing) || frame.standing.takes.length)
      return !onPlace && !!driver?.onPointer(pointer);
    const add = {
      label: "Add an entity here…",
      run: () => ask({ dialog: "add", position: pointer.point }),
    };
    if (pointer.figure !== null) select(pointer.figure);
    showMenu(pointer, pointer.figure === null ? [add] : interventions(run, pointer.figure, ask));
    return true;
  }

  const shared = { scene, figures, sight, selected, onPointer, onSelect: select };
  const view = {
    ...shared,
    trails: frame.trails,
    shots: frame.shots,
    follow: follows || driver ? selected : null,
  };
  const prompt = onPlace && <p className="run-prompt">Click where the new entity should stand</p>;
  return (
    <div className="run-ground">
      {is3d ? (
        <Suspense>
          <View3d {...view}>{prompt}</View3d>
        </Suspense>
      ) : (
        <MapView {...view} cursor={onPlace || driver ? "crosshair" : undefined}>
          {prompt}
        </MapView>
      )}
    </div>
  );
}

/** The frame's figures, on their way there from where they were drawn, for as long as a step takes. */
function useGliding(frame: Frame): readonly Figure[] {
  const [gliding, setGliding] = useState<readonly Figure[]>(frame.figures);
  const drawn = useRef({ figures: gliding, time: frame.standing.time });
  const latest = useRef(frame);
  latest.current = frame;
  const { isPlaying, speed, standing } = frame;

  useEffect(() => {
    const [began, from] = [
      performance.now(),
      new Map(drawn.current.figures.map((it) => [it.name, it])),
    ];
    const wanted = (1000 * (standing.time - drawn.current.time)) / speed;
    const duration = isPlaying && wanted < LONGEST_GLIDE ? wanted : 0;
    let request = 0;
    function draw(): void {
      const share = duration > 0 ? Math.min((performance.now() - began) / duration, 1) : 1;
      const { figures: targets } = latest.current;
      const figures =
        share === 1 ? targets : targets.map((it) => between(from.get(it.name) ?? it, it, share));
      drawn.current = { figures, time: standing.time };
      setGliding(figures);
      if (share < 1) request = requestAnimationFrame(draw);
    }
    draw();
    return () => cancelAnimationFrame(request);
  }, [standing.time, isPlaying, speed]);

  if (!isPlaying) drawn.current.figures = frame.figures;
  return isPlaying ? gliding : frame.figures;
}

function between(from: Figure, to: Figure, share: number): Figure {
  return { ...to, x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}
