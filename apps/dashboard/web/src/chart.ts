import {
  Chart,
  type ChartDataset,
  Filler,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from "chart.js";
import type { History, Points } from "./api";
import { div, empty, h } from "./dom";

Chart.register(Filler, Legend, LinearScale, LineController, LineElement, PointElement, Tooltip);

const COLORS = ["#2f7de1", "#e08a1e", "#2fa36b", "#d6496b", "#8b67d6", "#1fa5b5"];
const GRID = { color: "#8883" };
const INK = "#808894";
export const TOTALS = ["seconds", "games", "positions"];

export interface Series {
  label: string;
  points: Points;
  /** The ends of an interval. */
  band?: [Points, Points];
}

/** How fast a total grew. Both curves have the same points, which are taken a few at a time to smooth them. */
function perSecond(totals: Points = [], seconds: Points = []): Points {
  const stride = Math.ceil(totals.length / 60);
  const rates: Points = [];
  for (let i = stride; i < totals.length && stride > 0; i += stride) {
    const rise = (points: Points) => (points[i]?.[1] ?? 0) - (points[i - stride]?.[1] ?? 0);
    if (rise(seconds) > 0) rates.push([totals[i]?.[0] ?? 0, rise(totals) / rise(seconds)]);
  }
  return rates;
}

/** All that can be drawn of a run, by name. */
export function seriesOf(history: History): Map<string, Omit<Series, "label">> {
  const { elo = [], elo_low = [], elo_high = [] } = history.strength;
  const series = new Map<string, Omit<Series, "label">>([["Elo", { points: elo, band: [elo_low, elo_high] }]]);
  for (const [name, points] of Object.entries(history.metrics)) {
    if (!TOTALS.includes(name)) series.set(name, { points });
  }
  for (const total of ["positions", "games"]) {
    series.set(`${total} a second`, { points: perSecond(history.metrics[total], history.metrics.seconds) });
  }
  return series;
}

function datasetsOf({ label, points, band }: Series, index: number): ChartDataset<"line">[] {
  const color = COLORS[index % COLORS.length];
  const data = (of: Points) => of.map(([x, y]) => ({ x, y }));
  const pointRadius = points.length < 40 ? 2.5 : 0;
  const line = { label, data: data(points), borderColor: color, backgroundColor: color, borderWidth: 1.5, pointRadius };
  if (!band) return [line];
  const edge = { borderWidth: 0, pointRadius: points.length === 1 ? 2.5 : 0, backgroundColor: `${color}30` };
  return [line, { ...edge, data: data(band[0]), fill: "+1" }, { ...edge, data: data(band[1]) }];
}

function tickText(value: number | string): string {
  const number = Number(value);
  if (number !== 0 && Math.abs(number) < 1e-3) return number.toExponential(1);
  return number.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 4 });
}

export class LineChart {
  private readonly canvas = h("canvas", { role: "img" });
  private readonly nothing = empty("No data yet");
  readonly element = div("chart", this.canvas, this.nothing);
  private chart?: Chart<"line">;
  private drawn = "";
  private inSight = false;
  private pending?: () => void;
  /** A chart is drawn only while it is on the screen. */
  private readonly sight = new IntersectionObserver((changes) => {
    this.inSight = changes.at(-1)?.isIntersecting ?? false;
    if (this.inSight) this.pending?.();
  });

  constructor() {
    this.sight.observe(this.element);
  }

  show(series: Series[], x: string, y: string, legend = false): void {
    const wanted = JSON.stringify([series, x, y]);
    if (wanted === this.drawn) return;
    this.drawn = wanted;
    this.nothing.hidden = series.some(({ points }) => points.length > 0);
    this.canvas.ariaLabel = `${y} by ${x}`;
    this.pending = () => this.draw(series, x, y, legend);
    if (this.inSight) this.pending();
  }

  private draw(series: Series[], x: string, y: string, legend: boolean): void {
    this.pending = undefined;
    this.canvas.dataset.points = String(series.reduce((sum, { points }) => sum + points.length, 0));
    this.chart ??= new Chart(this.canvas, { type: "line", data: { datasets: [] } });
    const axis = (text: string) => ({
      type: "linear" as const,
      display: this.nothing.hidden === true,
      title: { display: true, text, color: INK },
      ticks: { color: INK, maxTicksLimit: 6, callback: tickText },
      grid: GRID,
    });
    this.chart.options = {
      animation: false,
      maintainAspectRatio: false,
      parsing: false,
      interaction: { mode: "nearest", intersect: false },
      scales: { x: { ...axis(x), beginAtZero: true }, y: axis(y) },
      plugins: { legend: { display: legend, labels: { color: INK, filter: ({ text }) => Boolean(text) } } },
    };
    this.chart.data.datasets = series.flatMap(datasetsOf);
    this.chart.update();
  }

  destroy(): void {
    this.sight.disconnect();
    this.chart?.destroy();
  }
}
