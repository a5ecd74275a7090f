/** The view and the icon of each kind of tab. Views load when first shown. */

import {
  CirclePlay,
  FileChartColumn,
  FileText,
  FlaskConical,
  Footprints,
  House,
  type LucideIcon,
  Map as MapIcon,
  Network,
  Sparkles,
} from "lucide-react";
import { type ComponentType, lazy } from "react";
import type { TabKind, ViewProps } from "./tabs";

const TextView = lazy(() => import("./TextView"));

export const VIEWS: Record<TabKind, { icon: LucideIcon; View: ComponentType<ViewProps> }> = {
  behavior: { icon: Network, View: lazy(() => import("../behavior/BehaviorEditor")) },

  scenario: { icon: MapIcon, View: lazy(() => import("../scenario/ScenarioEditor")) },

  run: { icon: CirclePlay, View: lazy(() => import("../run/RunView")) },

  recording: { icon: Footprints, View: lazy(() => import("../teach/RecordingView")) },
  experiment: { icon: FlaskConical, View: lazy(() => import("../teach/ExperimentView")) },
  learning: { icon: Sparkles, View: lazy(() => import("../teach/LearningView")) },
  welcome: { icon: House, View: lazy(() => import("../welcome/Welcome")) },

  report: { icon: FileChartColumn, View: lazy(() => import("./ReportView")) },
  text: { icon: FileText, View: TextView },
};
