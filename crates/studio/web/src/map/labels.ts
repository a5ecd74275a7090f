import type { Point } from "./types";

const CELL = 4;
const LINE = 12;
const LONGEST = 40;
/** More could not be read, and would only slow a frame. */
const MOST = 120;
const MOST_WIDTHS = 20_000;

const widths = new Map<string, number>();

interface Lettering {
  color: string;
  isBold?: boolean;
  /** Whether it is written even without room. */
  isForced?: boolean;
}

/** Writes each name where it covers no symbol and no other name, or else leaves it out. */
export class Labels {
  private readonly columns: number;
  private readonly rows: number;
  private readonly taken: Uint8Array;
  private written = 0;
  private font = "";

  constructor(
    private readonly pen: CanvasRenderingContext2D,
    width: number,
    height: number,
  ) {
    this.columns = Math.ceil(width / CELL);
    this.rows = Math.ceil(height / CELL);
    this.taken = new Uint8Array(this.columns * this.rows);
  }

  reserve(left: number, top: number, width: number, height: number): void {
    const first = Math.max(Math.round(left / CELL), 0);
    const end = Math.min(Math.round((left + width) / CELL), this.columns);
    const bottom = Math.min(Math.round((top + height) / CELL), this.rows);
    for (let row = Math.max(Math.round(top / CELL), 0); row < bottom && first < end; row++) {
      this.taken.fill(1, row * this.columns + first, row * this.columns + end);
    }
  }

  private isFree(left: number, top: number, width: number): boolean {
    const [first, end] = [Math.round(left / CELL), Math.round((left + width) / CELL)];
    if (first < 0 || end > this.columns) return false;
    for (let row = Math.round(top / CELL); row < Math.round((top + LINE) / CELL); row++) {
      for (let column = first; column < end; column++) {
        if (this.taken[row * this.columns + column] !== 0) return false;
      }
    }
    return true;
  }

  /** Writes at the first of some `gaps`, in pixels from a point, at which there is room. */
  write(name: string, [x, y]: Point, gaps: number[], { color, isBold, isForced }: Lettering): void {
    if (this.written >= MOST && !isForced) return;
    const { pen } = this;
    const font = `${isBold ? "600 11px" : "10.5px"} system-ui, sans-serif`;
    if (font !== this.font) pen.font = this.font = font;
    const text = name.length > LONGEST ? `${name.slice(0, LONGEST - 1)}…` : name;
    const width = widths.get(font + text) ?? pen.measureText(text).width;
    if (widths.size > MOST_WIDTHS) widths.clear();
    widths.set(font + text, width);
    const places = gaps.flatMap((gap): Point[] => [
      [x - width / 2, y + gap],
      [x + gap + 3, y - LINE / 2],
      [x - gap - 3 - width, y - LINE / 2],
      [x - width / 2, y - gap - LINE],
    ]);
    const place = places.find((it) => this.isFree(...it, width)) ?? (isForced && places[0]);
    if (!place) return;
    this.written++;
    this.reserve(place[0] - 3, place[1] - 1, width + 6, LINE + 2);
    pen.textBaseline = "middle";
    pen.lineJoin = "round";
    pen.lineWidth = 3;
    pen.strokeStyle = "rgb(255 255 255 / 0.65)";
    pen.strokeText(text, place[0], place[1] + LINE / 2);
    pen.fillStyle = color;
    pen.fillText(text, place[0], place[1] + LINE / 2);
  }
}
