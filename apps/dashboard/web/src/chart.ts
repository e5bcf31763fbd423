import {
  Chart,
  type ChartDataset,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
  type TooltipModel,
} from "chart.js";
import type { Points } from "./api";
import { div, empty, h, setChildren } from "./dom";

Chart.register(LinearScale, LineController, LineElement, PointElement, Tooltip);

const COLORS = ["#2f7de1", "#e08a1e", "#2fa36b", "#d6496b", "#8b67d6", "#1fa5b5", "#9c6b4a", "#a3a523"];
const GRID = { color: "#8883" };
const INK = "#808894";
/** A curve with fewer points than this shows each one. */
const FEW_POINTS = 40;

export interface Curve {
  points: Points;
  /** The ends of each point's interval. */
  band?: [low: Points, high: Points];
}

export interface Series extends Curve {
  label: string;
  /** Picks the colour, and once those run out the dashes and the mark. */
  style: number;
}

function colorOf(style: number): string {
  return COLORS[style % COLORS.length] ?? INK;
}

const MARKS = [
  ["circle", "●"],
  ["triangle", "▲"],
  ["rect", "■"],
  ["rectRot", "◆"],
] as const;

/** A curve of one point has no line to dash, so its mark changes too. */
function markOf(style: number): (typeof MARKS)[number] {
  return MARKS[Math.floor(style / COLORS.length) % MARKS.length] ?? MARKS[0];
}

function dashesOf(style: number): number[] {
  return style < COLORS.length ? [] : [3 * Math.floor(style / COLORS.length), 3];
}

function datasetOf({ label, points, style }: Series): ChartDataset<"line"> {
  return {
    label,
    data: points.map(([x, y]) => ({ x, y })),
    borderColor: colorOf(style),
    backgroundColor: colorOf(style),
    borderDash: dashesOf(style),
    borderWidth: 1.5,
    pointStyle: markOf(style)[0],
    pointRadius: points.length < FEW_POINTS ? 4 : 0,
  };
}

/** An interval is a band around its curve, and a bar where the curve is a single point. */
function drawBand({ ctx, scales }: Chart, { band, style }: Series): void {
  if (!band || !scales.x || !scales.y) return;
  ctx.save();
  ctx.beginPath();
  for (const [x, y] of [...band[0], ...band[1].toReversed()]) {
    ctx.lineTo(scales.x.getPixelForValue(x), scales.y.getPixelForValue(y));
  }
  ctx.fillStyle = `${colorOf(style)}30`;
  ctx.strokeStyle = `${colorOf(style)}80`;
  ctx.lineWidth = 3;
  if (band[0].length === 1) ctx.stroke();
  else ctx.fill();
  ctx.restore();
}

function numberText(value: number | string = 0): string {
  const number = Number(value);
  if (number !== 0 && Math.abs(number) < 1e-3) return number.toExponential(1);
  const notation = Math.abs(number) < 1e4 ? "standard" : "compact";
  return number.toLocaleString("en", { notation, maximumSignificantDigits: 4 });
}

export class LineChart {
  private readonly canvas = h("canvas", { role: "img" });
  private readonly nothing = empty("No data yet");
  private readonly tip = h("p", { className: "tip", role: "tooltip", hidden: true });
  readonly element = div("chart", this.canvas, this.nothing, this.tip);
  private chart?: Chart<"line">;
  private wanted = { series: [] as Series[], x: "", y: "" };
  private drawn = this.wanted;
  private inSight = false;

  /** A chart is drawn only while it is on the screen. It is destroyed when the signal is aborted. */
  constructor(signal: AbortSignal) {
    const sight = new IntersectionObserver((changes) => {
      this.inSight = changes.at(-1)?.isIntersecting ?? false;
      this.draw();
    });
    sight.observe(this.element);
    signal.addEventListener("abort", () => {
      sight.disconnect();
      this.inSight = false;
      this.chart?.destroy();
    });
  }

  show(series: Series[], x: string, y: string): void {
    if (JSON.stringify({ series, x, y }) === JSON.stringify(this.wanted)) return;
    this.wanted = { series, x, y };
    this.nothing.hidden = series.length > 0;
    this.canvas.ariaLabel = `${y} by ${x}`;
    this.draw();
  }

  private draw(): void {
    if (!this.inSight || this.drawn === this.wanted) return;
    this.drawn = this.wanted;
    const { series, x, y } = this.drawn;
    this.canvas.dataset.points = String(series.reduce((sum, { points }) => sum + points.length, 0));
    const beforeDatasetsDraw = (chart: Chart) => {
      for (const one of this.drawn.series) drawBand(chart, one);
    };
    this.chart ??= new Chart(this.canvas, {
      type: "line",
      data: { datasets: [] },
      plugins: [{ id: "bands", beforeDatasetsDraw }],
    });
    const axis = (text: string) => ({
      type: "linear" as const,
      display: series.length > 0,
      title: { display: true, text, color: INK },
      ticks: { color: INK, maxTicksLimit: 6, callback: numberText },
      grid: GRID,
    });
    const ends = series.flatMap(({ band = [] }) => band.flat().map(([, end]) => end));
    const room = ends.length > 0 ? { suggestedMin: Math.min(...ends), suggestedMax: Math.max(...ends) } : {};
    this.chart.options = {
      animation: false,
      maintainAspectRatio: false,
      parsing: false,
      interaction: { mode: "nearest", intersect: false },
      scales: { x: { ...axis(x), beginAtZero: true }, y: { ...axis(y), ...room } },
      plugins: { tooltip: { enabled: false, external: ({ tooltip }) => this.showTip(tooltip) } },
    };
    this.chart.data.datasets = series.map(datasetOf);
    this.tip.hidden = true;
    this.chart.update();
  }

  private showTip(tooltip: TooltipModel<"line">): void {
    const { datasetIndex = -1, dataIndex = 0 } = tooltip.dataPoints?.[0] ?? {};
    const series = this.drawn.series[datasetIndex];
    this.tip.hidden = tooltip.opacity === 0 || !series;
    if (!series) return;
    const [x, y] = series.points[dataIndex] ?? [];
    const interval = series.band?.map((ends) => numberText(ends[dataIndex]?.[1])).join(" to ");
    const where = ["step", "ply"].includes(this.drawn.x)
      ? `${this.drawn.x} ${numberText(x)}`
      : `${numberText(x)} ${this.drawn.x}`;
    this.tip.textContent = `${series.label}: ${numberText(y)}${interval ? ` (${interval})` : ""} at ${where}`;
    const across = tooltip.caretX / this.element.clientWidth;
    this.tip.style.cssText = `left: ${100 * across}%; top: ${tooltip.caretY}px; translate: ${-100 * across}% -130%`;
  }
}

/** Names a chart's curves. A click on one hides it, or shows it again. */
export class Legend {
  readonly element = h("div", { className: "row legend", role: "group", ariaLabel: "Curves" });
  private readonly buttons = new Map<string, HTMLButtonElement>();

  constructor(private readonly onChange: () => void) {}

  /** Lists the series, and gives those that are not hidden. */
  filter(series: Series[]): Series[] {
    const buttons = series.map(({ label, style }) => {
      const button = this.buttons.get(label) ?? this.addButton(label);
      button.style.setProperty("--color", colorOf(style));
      button.dataset.mark = markOf(style)[1];
      button.style.setProperty("--dashes", dashesOf(style).length > 0 ? "dotted" : "solid");
      return button;
    });
    setChildren(this.element, buttons);
    return series.filter((_, i) => buttons[i]?.ariaPressed === "true");
  }

  private addButton(label: string): HTMLButtonElement {
    const button = h("button", { type: "button", ariaPressed: "true" }, label);
    button.onclick = () => {
      button.ariaPressed = String(button.ariaPressed !== "true");
      this.onChange();
    };
    this.buttons.set(label, button);
    return button;
  }
}
