// The messages of the live view's socket. viewer.go has their other side.

export interface State {
  name: string;
  tabs: TabLine[];
  shown: number;
  notice: string;
  dialog: Dialog | null;
  calls?: Call[];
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

export interface Pointing {
  type: 'mouseMoved' | 'mousePressed' | 'mouseReleased' | 'mouseWheel';
  x: number;
  y: number;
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

export type Input = { mouse: Pointing } | { key: Keystroke } | { text: string };

export type Order = { tab: number } & (Input | { show: true } | { answer: { id: string; accept: boolean; text: string } });
