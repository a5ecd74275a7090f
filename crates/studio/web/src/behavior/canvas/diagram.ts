import { isNetwork, lineage, type Model, type Part } from "../model/model";
import { type Diagram, readingOrder } from "./cards";
import { networkDiagram } from "./networkLayout";
import { treeDiagram } from "./treeLayout";

/** Only an editor can fold parts. */
export function diagramOf(model: Model, view: Part, folded?: ReadonlySet<string>): Diagram {
  if (isNetwork(view.head)) return networkDiagram(model, view, folded !== undefined);
  return treeDiagram(model, view, folded ?? new Set());
}

/** How cards and rows look beyond what they are: their further classes, by id. */
export class Looks {
  readonly classes = new Map<string, string>();
  private readonly shown: Set<string>;

  constructor(diagram: Diagram) {
    this.shown = new Set(readingOrder(diagram));
  }

  /** A part that is not shown passes its look to the nearest that holds it. */
  add(part: Part | undefined, look: string): void {
    const id = lineage(part).find((it) => this.shown.has(it.id))?.id;
    if (id !== undefined) this.addTo(id, look);
  }

  addTo(id: string, look: string): void {
    this.classes.set(id, `${this.classes.get(id) ?? ""} ${look}`);
  }
}
