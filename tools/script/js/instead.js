// What to use for the parts of Playwright that are missing here, where the nearest name would mislead.

/** @type {[RegExp, string][]} By noun and member. */
const INSTEAD = [
  [/^context\.(route|unroute|unrouteAll|addInitScript|setExtraHTTPHeaders|setDefaultTimeout)$/, 'Use that method of each page.'],
  [/^context\.storageState$/, 'Use tools.browser_export_storage_state({path}).'],
  [/^context\.setOffline$/, "Use tools.browser_set_network_conditions({preset: 'offline'}), in the debug toolset."],
  [/^context\.close$/, 'Use page.close(), or tools.browser_close().'],
  [/^route\.fetch$/, "Use route.continue() and page.waitForResponse() to read the answer, or route.fulfill({json}) to replace it."],
  [/^keyboard\.(down|up)$/, "Use keyboard.press with a chord, as in 'Shift+Tab', or click({modifiers: ['Shift']})."],
  [/\.(tap|touchscreen|dispatchEvent)$/, 'Use locator.click(), hover() or press(), which send real input.'],
  [/\.blur$/, "Use locator.press('Tab'), or focus() on another element."],
  [/\.selectText$/, "Use locator.press('ControlOrMeta+a'), or tools.browser_select_text({text})."],
  [/\.elementHandles?$/, 'Use the locator itself, or locator.all().'],
  [/\.evaluateHandle$/, 'Use evaluate for a value, or page.locator for an element.'],
  [/\.(addScriptTag|addStyleTag|exposeFunction|exposeBinding|clock)$/, 'Use page.evaluate or page.addInitScript.'],
  [/\.viewportSize$/, 'Use tools.browser_get_scroll_state().'],
  [/\.pdf$/, 'Use tools.browser_pdf, in the record toolset.'],
  [/\.setContent$/, 'Use page.goto with a data: URL.'],
  [/\.frames?$/, 'Use page.frameLocator(selector), or tools.browser_list_frames().'],
  [/^(page|context)\.request$/, 'Use tools.web_fetch({url}).'],
  [/\.accessibility$/, 'Use snapshot().'],
  [/^response\.body$/, 'Use response.text() or response.json().'],
  [/\.allHeaders$/, 'Use headers().'],
  [/^download\.path$/, 'Use download.saveAs(path).'],
];

/** @param {string} noun @param {string} member */
export function insteadOf(noun, member) {
  return INSTEAD.find(([pattern]) => pattern.test(`${noun}.${member}`))?.[1];
}
