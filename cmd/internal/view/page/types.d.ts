// The messages of the live view's socket. viewer.go and orders.go have their other side.

export interface State {
  name: string;
  waiting: string;
  tabs: TabLine[];
  shown: number;
  notice: string;
  dialog: Dialog | null;
  calls?: Call[];
}

export interface Outcome {
  tab: number;
  focus?: { takesText: boolean; select: Select | null };
  problem?: string;
}

export interface Select {
  name: string;
  multiple: boolean;
  options: Option[];
}

export interface Option {
  id: number;
  label: string;
  group: string;
  selected: boolean;
  disabled: boolean;
}

export interface TabLine {
  id: number;
  title: string;
  url: string;
  active: boolean;
}

export interface Dialog {
  dialogId: string;
  type: string;
  message: string;
  defaultValue: string;
}

export interface Call {
  tool: string;
  subject: string;
  change: string;
  failure: string;
  nested: boolean;
  began: string;
  tookMs: number;
}

export interface Point {
  x: number;
  y: number;
}

/** Where a mouse or a finger is in the window. */
export interface Pointer {
  clientX: number;
  clientY: number;
}

export interface Pointing extends Point {
  type: 'mouseMoved' | 'mousePressed' | 'mouseReleased' | 'mouseWheel';
  button: string;
  buttons: number;
  modifiers: number;
  count?: number;
  deltaX?: number;
  deltaY?: number;
}

export interface Keystroke {
  down: boolean;
  key: string;
  code: string;
  text: string;
  keyCode: number;
  location: number;
  modifiers: number;
}

export type Input = { mouse: Pointing } | { swipe: { from: Point; by: Point } } | { key: Keystroke } | { text: string } | { choose: number };

export type Order = { tab: number } & (
  | Input
  | { show: true }
  | { step: -1 | 1 }
  | { reload: true }
  | { answer: { id: string; accept: boolean; text: string } }
);
