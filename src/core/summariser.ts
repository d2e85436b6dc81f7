export interface SummaryJob {
  instructions: string;
  text: string;
  /** Empty for the summariser's own choice. */
  model: string;
  signal: AbortSignal;
}

/** An agent's model, asked once and with no tools. */
export interface Summariser {
  /** The kind of agent whose sessions it may be given. */
  agent: string;
  /** Those worth offering, the default first. */
  models: string[];
  summarise(job: SummaryJob): Promise<string>;
}
