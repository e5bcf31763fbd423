// The settings that may change while a run trains.

import { post, type Setting } from "./api";
import { form, h, setText } from "./dom";
import { type Input, settingField, settingInput } from "./settings";

export class LiveSetting {
  readonly element: HTMLElement;
  private readonly input: Input;
  private readonly state = h("small", { role: "status" });
  private edited = false;
  private waiting = false;
  /** What a schedule or the learner itself has made of the setting, at the last step. */
  private reached?: number | null;

  constructor(
    readonly setting: Setting,
    private inUse: string,
  ) {
    this.input = settingInput(setting, inUse);
    this.input.oninput = () => {
      this.edited = true;
    };
    const field = settingField(setting, this.input);
    this.input.after(this.state);
    this.element = form(() => this.apply(), field, h("button", { ariaLabel: `Apply ${setting.name}` }, "Apply"));
  }

  /** Follows the run, whoever changed it, but leaves alone what the user is typing. */
  follow(inUse = this.inUse, reached?: number | null): void {
    if (inUse !== this.inUse && !this.edited) this.input.value = inUse;
    [this.inUse, this.reached] = [inUse, reached];
    this.show();
  }

  private show(): void {
    const now = Number(this.reached?.toPrecision(3) ?? this.inUse);
    const hasMoved = typeof this.reached === "number" && now !== Number(Number(this.inUse).toPrecision(3));
    const text = hasMoved ? `Set to ${this.inUse}, and ${now} at the last step` : `Set to ${this.inUse}`;
    setText(this.state, this.waiting ? "Waiting for the step to end…" : text);
  }

  private async apply(): Promise<void> {
    [this.edited, this.waiting] = [false, true];
    this.show();
    try {
      await post("steer", { action: "change", name: this.setting.name, value: this.input.value.trim() });
    } finally {
      this.waiting = false;
    }
  }
}
