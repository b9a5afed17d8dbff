// What a document shows that is not its own markup: a PDF, or a frame that is still to come.
import { arrivalStage, namesContent } from './arrival.js';
import { base64Of } from '../element/base64.js';
import { isVisible } from '../element/visibility.js';

/**
 * Mirrors read.embedded.
 * @param {number[]} frameIds
 */
export function embeddedContent(frameIds) {
  const holders = [...document.querySelectorAll('embed,object,iframe')];
  return {
    parsed: arrivalStage() === 'parsed',
    sourced: frameIds.filter(namesContent),
    pdfs: holders.map(embeddedPDF).filter(Boolean),
  };
}

/**
 * Returns the address of the PDF that el is meant to show, or ''. A browser without a viewer never asks for it.
 * @param {Element} el
 */
export function embeddedPDF(el) {
  const source = el.getAttribute(el.localName === 'object' ? 'data' : 'src');
  const address = source ? URL.parse(source, el.baseURI) : null;
  const isPDF = el.getAttribute('type')?.toLowerCase() === 'application/pdf' || /\.pdf$/i.test(address?.pathname ?? '');
  return address && isPDF && isVisible(el) ? address.href : '';
}

/**
 * Mirrors read.ownFile. The viewer keeps its bytes to itself, so they come again, from the cache where it has them.
 * @param {number} mostBytes
 * @param {number} atMostMs
 */
export async function fetchOwnFile(mostBytes, atMostMs) {
  try {
    const response = await fetch(location.href, { cache: 'force-cache', signal: AbortSignal.timeout(atMostMs) });
    if (!response.ok || !response.body) return { problem: `its address now answers HTTP ${response.status}` };
    const chunks = [];
    let size = 0;
    for await (const chunk of response.body) {
      if ((size += chunk.length) > mostBytes) return { problem: `it is over ${mostBytes >> 20} MiB` };
      chunks.push(chunk);
    }
    return { data: await base64Of(new Blob(chunks)) };
  } catch {
    return { problem: 'its address did not give it a second time' };
  }
}
