import { Maximize, Minus, Plus } from "lucide-react";
import type { ReactElement } from "react";
import "./map.css";

interface Props {
  onZoom: (factor: number) => void;
  onFit: () => void;
}

export function ViewButtons({ onZoom, onFit }: Props): ReactElement {
  const buttons = [
    { label: "Zoom in", Icon: Plus, act: () => onZoom(1.5) },
    { label: "Zoom out", Icon: Minus, act: () => onZoom(1 / 1.5) },
    { label: "Show everything", Icon: Maximize, act: onFit },
  ];
  return (
    <div className="map-buttons">
      {buttons.map(({ label, Icon, act }) => (
        <button key={label} type="button" aria-label={label} title={label} onClick={act}>
          <Icon size={15} aria-hidden />
        </button>
      ))}
    </div>
  );
}
