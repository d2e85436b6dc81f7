/** The last lines of the two local logs, oldest first. */
export interface Diagnostics {
  recording: boolean;
  log: string[];
  events: string[];
}
