// Types of the script API. ChainStep and TextPattern are in cdpx/js/types.d.ts.

/** Mirrors script.host. */
export interface Host {
  call(tool: string, args: string, deliver: (json: string, text: string) => void): void;
  callNow(tool: string, args: string): string;
  setTimer(ms: number, fire: () => void): number;
  clearTimer(id: number): void;
  log(line: string): void;
  step(step: string): void;
  warn(warning: string): void;
  cut(text: string): string;
  settle(failed: boolean): void;
  caller(): string;
  nearest(name: string, known: string[]): string;
  unwrap(thrown: unknown): unknown;
  parseURL(address: string, base: string, part: string, value: string): Record<string, string> | null;
}

/** Mirrors script.ending. */
export interface Ending {
  value?: string;
  error?: { code: string; message: string; next: string };
  where?: string;
  awaited?: string;
  state?: string;
  routed: number[];
}

/** A tool's reply: its JSON block, with the text block as text. */
export type Reply = Record<string, any>;

/** Mirrors tools.eventsResult. */
export interface TabEvents {
  tab: number;
  address: string;
  reached: boolean;
  navigations: number;
  messageCount: number;
  requestCount: number;
  missed: number;
  openDialog: DialogFacts | null;
  messages?: MessageFacts[];
  requests?: RequestFacts[];
  newPopups?: { pageId: number; at: number }[];
  newDownloads?: DownloadFacts[];
}

export interface DialogFacts { dialogId: string; type: string; message: string; defaultValue?: string }
export interface MessageFacts { type: string; level: string; text: string; url?: string; line?: number; column?: number }
export interface DownloadFacts { downloadId: string; url: string; suggestedFilename: string; at: number }

/** What is known of any request. */
export interface SentFacts {
  url: string;
  method: string;
  type: string;
  requestHeaders: Record<string, string> | null;
  postData: string | null;
  failed?: boolean;
  errorText?: string | null;
}

/** Mirrors script.heldFacts. */
export interface HeldFacts extends SentFacts { id: number; pageId: number }

/** Mirrors network.Detail. */
export interface RequestFacts extends SentFacts {
  requestId: string;
  response: { status: number; statusText: string; responseHeaders: Record<string, string> | null } | null;
  finished: boolean;
}

export type Text = string | RegExp;
export type Options = Record<string, any>;
export type Listener = (event: any) => unknown;
export type PageCode = string | Function;
export type RouteHandler = (route: any, request: any) => unknown;

/** What a matcher of expect saw. With `absent`, there was nothing to look at, so that the opposite does not hold either. */
export interface Verdict { holds: boolean; saw: unknown; absent?: boolean }
export type Matcher = (subject: any, ...args: any[]) => Verdict | Promise<Verdict>;
