// Entries of the performance timeline, as far as skiff reads them. TypeScript's own library lacks most.

interface ShiftSource { node: Node | null; previousRect: DOMRectReadOnly; currentRect: DOMRectReadOnly }
interface ShiftEntry extends PerformanceEntry { value: number; hadRecentInput: boolean; sources: ShiftSource[] }
interface PaintEntry extends PerformanceEntry { element: Element | null; url: string }
interface InputEntry extends PerformanceEventTiming { interactionId: number }
interface ScriptEntry extends PerformanceEntry { invoker: string; sourceURL: string; sourceCharPosition: number }
interface FrameEntry extends PerformanceEntry { blockingDuration: number; renderStart: number; scripts: ScriptEntry[] }

interface EntryByType {
  'largest-contentful-paint': PaintEntry;
  'layout-shift': ShiftEntry;
  'first-input': InputEntry;
  event: InputEntry;
  'long-animation-frame': FrameEntry;
}

interface PerformanceResourceTiming { readonly renderBlockingStatus: string }
interface Performance { readonly interactionCount: number }
