/** Shows a diagram, with panning and zooming. Its owner gives pointer and key events a meaning. */

import {
  Background,
  ReactFlow,
  ReactFlowProvider,
  useReactFlow,
  type Viewport,
  ViewportPortal,
} from "@xyflow/react";
import "@xyflow/react/dist/base.css";
import { Maximize, ZoomIn, ZoomOut } from "lucide-react";
import {
  type ComponentProps,
  type ReactNode,
  useEffect,
  useId,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { createStore } from "zustand";
import { Button } from "../../ui/controls";
import { type CardNode, CardView, type Dress, DressContext } from "./CardView";
import "./canvas.css";
import type { Box, Diagram, Line } from "./cards";

interface Props extends Omit<Dress, "prefix">, ComponentProps<"div"> {
  diagram: Diagram;
  /** The view is framed anew when this changes. */
  subject: string;
  /** The id of a card or row to keep in view. */
  focus?: string;
  /** Without a focus, one to keep in view until the user pans or zooms. */
  interest?: string;
  /** Whether to frame it anew after each change, until the user pans or zooms. */
  staysFramed?: boolean;
}

const NODE_TYPES = { card: CardView };
const MARGIN = 26;
const ZOOM = { least: 0.1, readable: 0.72, easy: 0.85, most: 1.6 };

export function Canvas(props: Props): ReactNode {
  return (
    <ReactFlowProvider>
      <Surface {...props} />
    </ReactFlowProvider>
  );
}

function Surface(props: Props): ReactNode {
  const { diagram, subject, focus, interest, staysFramed, classes, remarks, children, ...rest } =
    props;
  const flow = useReactFlow();
  const prefix = useId();
  const [dress] = useState(() => createStore<Dress>(() => ({ prefix, classes, remarks })));
  useLayoutEffect(() => dress.setState({ classes, remarks }), [dress, classes, remarks]);
  const nodes = useNodesOf(diagram);
  const frame = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<{ width: number; height: number }>();
  const [isReady, setReady] = useState(false);
  const framed = useRef<{ subject?: string; isUsers?: boolean }>({});

  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      if (entry?.contentRect.width) setSize(entry.contentRect);
    });
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    if (!size || !isReady) return;
    const isNew = framed.current.subject !== subject;
    if (isNew) framed.current = { subject };
    const isFree = isNew || (staysFramed && !framed.current.isUsers);
    const start = isFree ? framing(diagram, size, ZOOM.readable) : flow.getViewport();
    const wanted = focus ?? (isFree ? interest : undefined);
    const card = diagram.cards.find(
      (it) => it.id === wanted || it.rows?.some((row) => row.id === wanted),
    );
    void flow.setViewport(card ? revealing(card, size, start) : start);
  }, [diagram, subject, focus, interest, size, isReady, staysFramed, flow]);

  const byHand = (move: () => unknown) => (): void => {
    framed.current.isUsers = true;
    move();
  };

  return (
    <div className="bh-canvas" ref={frame}>
      <div role="tree" tabIndex={0} aria-activedescendant={focus && prefix + focus} {...rest}>
        <DressContext value={dress}>
          <ReactFlow
            nodes={nodes}
            nodeTypes={NODE_TYPES}
            onInit={() => setReady(true)}
            onMoveStart={(event) => {
              if (event) framed.current.isUsers = true;
            }}
            minZoom={ZOOM.least}
            maxZoom={ZOOM.most}
            panOnScroll
            panOnScrollSpeed={1}
            onlyRenderVisibleElements
            nodesDraggable={false}
            nodesConnectable={false}
            nodesFocusable={false}
            elementsSelectable={false}
            zoomOnDoubleClick={false}
            disableKeyboardA11y
            deleteKeyCode={null}
            selectionKeyCode={null}
            multiSelectionKeyCode={null}
            panActivationKeyCode={null}
            proOptions={{ hideAttribution: true }}
          >
            <Background gap={20} color="#c9d1dc" />
            <ViewportPortal>
              <Lines lines={diagram.lines} classes={classes} />
            </ViewportPortal>
          </ReactFlow>
        </DressContext>
      </div>
      <div className="bh-zoom">
        <Button icon={ZoomIn} label="Zoom in" look="quiet" onClick={byHand(flow.zoomIn)} />
        <Button icon={ZoomOut} label="Zoom out" look="quiet" onClick={byHand(flow.zoomOut)} />
        <Button
          icon={Maximize}
          label="Show all"
          look="quiet"
          onClick={byHand(() => size && flow.setViewport(framing(diagram, size, ZOOM.least)))}
        />
      </div>
      {children}
    </div>
  );
}

/** A card that an edit has left as it was keeps its node, and is not rendered again. */
function useNodesOf(diagram: Diagram): CardNode[] {
  const earlier = useRef(new Map<string, CardNode>());
  return useMemo(() => {
    const nodes = diagram.cards.map((card): CardNode => {
      const { id, x, y, width, height } = card;
      const [old, signature] = [earlier.current.get(id), JSON.stringify(card)];
      if (old?.data.signature === signature) return old;
      // With its size and handles given, React Flow can leave it out of the page while out of view.
      const box = { position: { x, y }, width, height, measured: { width, height }, handles: [] };
      return { id, type: "card", data: { card, signature }, ...box };
    });
    earlier.current = new Map(nodes.map((node) => [node.id, node]));
    return nodes;
  }, [diagram]);
}

/** One path for all lines that look alike, the lit ones last. */
function Lines({ lines, classes }: { lines: Line[]; classes: Dress["classes"] }): ReactNode {
  const groups = new Map<string, { path: string; tips: string }>();
  for (const { owner, look = "", path, tip = "" } of lines) {
    const key = `${/selected|active|stopped/.exec(classes.get(owner) ?? "")?.[0] ?? ""} ${look}`;
    const group = groups.get(key) ?? { path: "", tips: "" };
    groups.set(key, { path: group.path + path, tips: group.tips + tip });
  }
  return (
    <svg className="bh-lines" aria-hidden>
      {[...groups.keys()].sort().map((key) => (
        <g key={key} className={key}>
          <path d={groups.get(key)?.path} />
          <path d={groups.get(key)?.tips} className="tip" />
        </g>
      ))}
    </svg>
  );
}

type Size = Pick<Box, "width" | "height">;

/** All of it in the middle, or its start if that would be too small to read. */
function framing({ cards, lines }: Diagram, size: Size, leastZoom: number): Viewport {
  const width = cards.reduce((most, it) => Math.max(most, it.x + it.width), 1);
  const height = cards.reduce((most, it) => Math.max(most, it.y + it.height), 1);
  const fitting = Math.min((size.width - 2 * MARGIN) / width, (size.height - 2 * MARGIN) / height);
  const isNetwork = lines.some((it) => it.tip);
  // A long tree is read by scrolling, so shrinking it gains nothing.
  const isLong = !isNetwork && fitting < ZOOM.easy && leastZoom > ZOOM.least;
  const zoom = Math.max(
    leastZoom,
    Math.min(1, isLong ? (size.width - 2 * MARGIN) / width : fitting),
  );
  const spare = size.width - width * zoom;
  const start = cards[0] ? size.width / 2 - (cards[0].x + cards[0].width / 2) * zoom : 0;
  const x = spare > 0 ? spare / 2 : Math.min(MARGIN, Math.max(spare - MARGIN, start));
  return { x: Math.round(isNetwork ? x : MARGIN), y: MARGIN, zoom };
}

/** Pans as little as brings a box into view. */
function revealing(box: Box, size: Size, { x, y, zoom }: Viewport): Viewport {
  const along = (offset: number, start: number, length: number, room: number): number =>
    Math.max(Math.min(offset, room - MARGIN - (start + length) * zoom), MARGIN / 2 - start * zoom);
  return {
    x: along(x, box.x, box.width, size.width),
    y: along(y, box.y, box.height, size.height),
    zoom,
  };
}
