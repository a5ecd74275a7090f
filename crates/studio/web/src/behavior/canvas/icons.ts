import {
  ArrowRightLeft,
  Ban,
  Braces,
  ChartSpline,
  Check,
  CircleDashed,
  CircleHelp,
  CornerDownRight,
  Dices,
  Equal,
  Flag,
  Gauge,
  GitFork,
  Hourglass,
  ListChecks,
  ListOrdered,
  ListTree,
  Lock,
  type LucideIcon,
  MoveRight,
  Network,
  PersonStanding,
  Play,
  Repeat,
  Scale,
  Shield,
  Sigma,
  Square,
  SquareStack,
  Tag,
  Target,
  Timer,
  Variable,
  Workflow,
  X,
  Zap,
} from "lucide-react";
import { keywordOf } from "../model/model";
import type { Head } from "../model/types";

/** By keyword, else by kind of part, else by tone. */
const ICONS = new Map<string, LucideIcon>(
  Object.entries({
    ...{ tree: ListTree, network: Workflow, mission: Flag, task: ListChecks, reaction: Zap },
    ...{ feature: Sigma, fuzzy: ChartSpline, gauge: Gauge, descriptor: Tag, model: Network },
    ...{ blackboard: Braces, settings: PersonStanding, value: Tag, term: ChartSpline },
    ...{ sequence: ListOrdered, selector: GitFork, random: Dices, parallel: Equal },
    ...{ guard: Shield, repeat: Repeat, retry: Repeat, timeout: Timer, cooldown: Hourglass },
    ...{ invert: ArrowRightLeft, uninterruptible: Lock, reasoner: Scale, option: ChartSpline },
    ...{ achieves: Target, unless: Ban, uses: ListChecks, cost: Scale, abandons: X },
    ...{ condition: CircleHelp, action: Play, call: CornerDownRight, memory: Variable },
    ...{ state: Square, transition: MoveRight, interrupt: Zap, open: CircleDashed },
    ...{ any: SquareStack, succeed: Check, fail: X },
  }),
);

export function iconNameOf(head: Head, tone: string): string {
  const names = [
    keywordOf(head).split("_").at(-1) ?? "",
    head.kind === "transition" ? tone : head.kind,
  ];
  return names.find((name) => ICONS.has(name)) ?? tone;
}

export const iconOf = (name: string): LucideIcon => ICONS.get(name) ?? CircleDashed;
