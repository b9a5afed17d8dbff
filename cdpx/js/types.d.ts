// Shapes shared by the in-page modules. Those that reach Go mirror its structs.

/** An element as the walk found it. A part that skiff added has the element that it is about. */
interface Part {
  el: Element;
  tag: string;
  /** their names */
  attributes: readonly string[];
  display: string;
  block: boolean;
  /** bits of In */
  flags: number;
  /** only the text that shows */
  children: Piece[];
  cursor: string;
  /** empty within a line or a table */
  position: string;
  scrolls: boolean;
  /** it can be used, but is no part of the text, as a heading's permalink */
  ornament: boolean;
  /** text that stands for its look, as for a tick or an icon */
  says: string;
  /** the flags that the walk brought to it, or -1 for a part that skiff added */
  inherited: number;
  /** its own look has altered the parts below it, so they cannot be taken over without it */
  rewritten: boolean;
  collected: Collected | null;
}

/** Stands for all elements with the same tags and classes, from the root down. */
interface Kin {
  below?: Map<string, Kin>;
  legible?: boolean;
}

type Piece = string | Part;

/** What the outline made of a block, which holds for as long as its part does. */
interface Collected {
  inherited: number;
  node: OutlineNode;
  /** what it added to the TileCount */
  others: number;
  characters: number;
}

/** One entry of a collected tree: a run of text, or a node. Mirrors outline.Node. */
type Item = string | OutlineNode;

/** Keys are short because a large page sends a hundred thousand of these. */
interface OutlineNode {
  /** kind: absent for a group or an element, else one of Kind */
  k?: number;
  /** id of the DOM node, from idOf */
  i?: number;
  /** role; a node without one gets no line */
  r?: string;
  /** name */
  n?: string;
  /** what a person would call it, if its name has no words; for a header, the name of its button */
  t?: string;
  /** the name is a guess from its id or class */
  g?: boolean;
  /** of a row or a cell, its index as the page states it */
  x?: number;
  /** link target, as written */
  h?: string;
  s?: States;
  /** children */
  c?: Item[];
  /** the group is a list item, card or form */
  u?: boolean;
  /** it is a list item or an article */
  l?: boolean;
  /** it is the value of a term */
  v?: boolean;
  /** it is code, whose indentation counts */
  p?: boolean;
  /** the name stands for text children that were left out */
  e?: boolean;
  /** only Chrome can tell this element's role or name */
  q?: boolean;
  /** columns and rows that a cell spans */
  w?: number;
  d?: number;
}

/** Mirrors outline.States. */
interface States {
  level?: number;
  type?: string;
  value?: string;
  placeholder?: string;
  hint?: string;
  min?: string;
  max?: string;
  checked?: string;
  pressed?: string;
  expanded?: string;
  sort?: string;
  rows?: string;
  scrolls?: string;
  problem?: string;
  options?: number;
  cells?: number;
  filled?: boolean;
  selected?: boolean;
  current?: boolean;
  active?: boolean;
  required?: boolean;
  invalid?: boolean;
  readonly?: boolean;
  disabled?: boolean;
  inert?: boolean;
  busy?: boolean;
  modal?: boolean;
  draggable?: boolean;
}

/** A field, with what its node was made of. */
interface DescribedField {
  el: HTMLInputElement;
  value: string;
  node: OutlineNode;
  flags: number;
}

/** The states of a field whose value has changed. Mirrors outline.Typed. */
type Typed = Pick<OutlineNode, 'i' | 's'>;

interface Point {
  x: number;
  y: number;
}

/** Why an element cannot be used now, or where it can be. Mirrors read.Aim. */
interface Aim {
  problem?: string;
  /** what lies on top, innermost first */
  cover?: Found[];
  points?: Point[];
  scrolled?: boolean;
}

/** Some words within an element. Mirrors read.Words. */
interface Words {
  text: string;
  /** which of the element's matches, from 0 */
  nth: number;
  edge: 'before' | 'after' | '';
}

/** A DOM node that a search turned up. Mirrors read.Found. */
interface Found {
  id: number;
  role: string;
  name: string;
  visible: boolean;
  disabled: boolean;
  /** 0 is the best kind of match */
  rank?: number;
  title?: boolean;
}

/** Set by the guard, and called by the listeners that early/listen.js adds. */
declare var onInputEvent: ((event: Event) => void) | undefined;

/** What one capture of a fetched page leaves for the next. */
declare var lastCapture: { reading: import('./world/read/walk.js').Reading; frames: Element[]; overlays: Map<Element, string> } | undefined;
declare var lazyVisit: { height: number; stops: Map<Element, number>; skipped: number; loadsAtEnd: boolean } | undefined;

/** Sends part of an answer to Go before the function that gives the rest has returned. */
declare function skiffAhead(json: string): void;

/** The binding that gives Go the messages of a document that is leaving. */
declare function skiffParting(json: string): void;

/** Prefix of the events between the two worlds. Random, so that a page cannot listen in. */
declare const CHANNEL: string;
/** Of the console, in a script that was added with its functions. */
declare function debug(breakAt: Function, condition: string): void;
/** Whether a person may be at the browser. Only the hooks in the page's own world have it. */
declare const ATTENDED: boolean;

/** Text to look for: a part in any case, the whole if exact, or a regular expression if it has flags. */
interface TextPattern {
  text: string;
  exact?: boolean;
  flags?: string;
}

/** One step of a locate.Chain. */
type ChainStep =
  | { kind: 'selector'; selector: string }
  | { kind: 'role'; role: string; name?: TextPattern; includeHidden?: boolean; states?: Record<string, boolean | number | undefined> }
  | { kind: 'text' | 'label' | 'hasText' | 'hasNotText'; pattern: TextPattern }
  | { kind: 'attribute'; name: string; pattern: TextPattern }
  | { kind: 'has' | 'hasNot' | 'inside' | 'and' | 'or'; steps: ChainStep[] }
  | { kind: 'visible'; visible: boolean }
  | { kind: 'nth'; index: number };
